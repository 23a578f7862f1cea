"""The master keys: from `PARAPH_KEY`, or from a private file. Both list them, newest first."""

import base64
import hashlib
import os
import re
import secrets
from collections.abc import Set
from pathlib import Path

from paraph._support.files import whole_file
from paraph.errors import StoreError, file_errors

_KEY_BYTES = 32


def new_key() -> str:
    return base64.urlsafe_b64encode(secrets.token_bytes(_KEY_BYTES)).decode()


def fingerprint(key: bytes) -> str:
    return hashlib.sha256(b"paraph key fingerprint" + key).hexdigest()[:16]


class Keyring:
    def __init__(self, given: str | None, default_file: Path) -> None:
        self._given = os.environ.get("PARAPH_KEY") if given is None else given
        named = "PARAPH_KEY" if given is None else "the key given"
        # A secret that failed to load must not quietly give way to a key file.
        if self._given == "":
            raise StoreError("is empty; give a key, or leave it unset", source=named)
        self.file = Path(os.environ.get("PARAPH_KEY_FILE") or default_file)
        self._place = named if self._given else str(self.file)
        self._keys: dict[str, bytes] = {}

    def key(self, wanted: str) -> bytes:
        """By its fingerprint. Another process may have added it since the file was last read."""
        if wanted not in self._keys:
            self._load()
        if wanted in self._keys:
            return self._keys[wanted]
        fault = "is the wrong key for this store" if self._keys else "the store's key is missing"
        raise StoreError(
            f"{fault}; restore its key file, or put its key in PARAPH_KEY", source=self._place
        )

    def first(self) -> str:
        """The fingerprint of the key for a new store, which is made if there is none."""
        self._load()
        if not self._keys:
            self._write([new_key()], replace=False)
        return next(iter(self._keys))

    def successor(self, current: str, used: Set[str]) -> str:
        """The fingerprint of the key to rotate to. The file keeps its old keys, for backups.

        `used` has those of all keys that the store has had. The current one finishes a rotation.
        """
        if not self._given:
            from filelock import FileLock  # slow to import, and seldom needed

            # Stores may share the file. Without the lock, one would write over another's new key.
            with file_errors(self._place), FileLock(f"{self.file.resolve()}.lock"):
                self._write([new_key(), *self.file.read_text().split()], replace=True)
                return next(iter(self._keys))
        self._load()
        newest, *older = self._keys
        is_finishing = newest == current and older and used >= set(older)
        if newest in used and not is_finishing:
            raise StoreError(
                "to rotate, list a new key before the old one, as NEW,OLD; "
                "`paraph keys new` prints one",
                source=self._place,
            )
        return newest

    def _load(self) -> None:
        with file_errors(self._place):
            text = self._given or (
                self.file.read_text(errors="replace") if self.file.exists() else ""
            )
        words = text.replace(",", " ").split()
        if not all(re.fullmatch(r"[A-Za-z0-9+/_-]{43}=?", word) for word in words) or (
            self._given and not words
        ):
            raise StoreError(
                f"a key must be {_KEY_BYTES} bytes in base64, as `paraph keys new` prints",
                source=self._place,
            )
        keys = [base64.urlsafe_b64decode(word + "=") for word in words]
        self._keys = {fingerprint(key): key for key in keys}

    def _write(self, words: list[str], *, replace: bool) -> None:
        with file_errors(self._place):
            self.file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with whole_file(self.file, private=True, replace=replace) as stream:
            stream.write("".join(f"{word}\n" for word in words).encode())
        self._load()
        if not self._keys:
            raise StoreError("the key file is empty; restore or remove it", source=self._place)
