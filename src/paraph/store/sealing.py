"""AES-256-GCM. Each signer has a key of their own, sealed by the master key under their id."""

import hmac
import secrets
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from paraph.errors import StoreError

_NONCE_BYTES, _KEY_BYTES = 12, 32


@dataclass(frozen=True)
class Seal:
    """One signer's secrets. The `salt` of their digests outlasts a change of `key`."""

    signer: str
    key: bytes = field(repr=False, default_factory=lambda: secrets.token_bytes(_KEY_BYTES))
    salt: bytes = field(repr=False, default_factory=lambda: secrets.token_bytes(_KEY_BYTES))

    @staticmethod
    def unwrapped(signer: str, master: bytes, secret: bytes) -> "Seal":
        both = Seal(signer, master, b"").open(secret, "secret")
        return Seal(signer, both[:_KEY_BYTES], both[_KEY_BYTES:])

    def wrapped(self, master: bytes) -> bytes:
        return Seal(self.signer, master, b"").close(self.key + self.salt, "secret")

    def close(self, plain: bytes, place: str) -> bytes:
        """What comes back opens only for this signer, in this `place`."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + AESGCM(self.key).encrypt(nonce, plain, self._binding(place))

    def open(self, sealed: bytes, place: str) -> bytes:
        nonce, body = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        try:
            return AESGCM(self.key).decrypt(nonce, body, self._binding(place))
        except (InvalidTag, ValueError):
            raise StoreError(
                "the stored data are damaged, or were tampered with", source=f"signer {self.signer}"
            ) from None

    def digest(self, content: bytes) -> bytes:
        """Tells equal content, and nothing about it to someone without the key."""
        return hmac.digest(self.salt, content, "sha256")[:16]

    def _binding(self, place: str) -> bytes:
        return f"{place}/{self.signer}".encode()
