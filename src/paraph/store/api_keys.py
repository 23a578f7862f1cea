"""The named keys that let servers call the service. The store keeps only their digests."""

import hashlib
import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

import sqlalchemy as sa

from paraph.errors import ArgumentError, ConflictError, NotFoundError
from paraph.store import journal
from paraph.store.records import moment, require_id
from paraph.store.schema import api_keys, links
from paraph.store.vault import Row, Vault

# Each role may do all that those before it may.
Role = Literal["verify", "review", "administer"]
ROLES: tuple[Role, ...] = get_args(Role)
# What the log calls the key that the service was started with.
FIRST_KEY = "PARAPH_API_KEY"

_BY_DIGEST = sa.select(api_keys).where(api_keys.c.digest == sa.bindparam("wanted"))


@dataclass(frozen=True)
class ApiKey:
    """`secret` is there only when the key has just been made."""

    name: str
    role: Role
    tenant: str
    created: datetime
    secret: str | None = field(default=None, repr=False)


def new_secret(prefix: str) -> str:
    return prefix + secrets.token_urlsafe(32)


def digest_of(secret: str) -> bytes:
    """Secrets are random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


class ApiKeys:
    """Those of one tenant."""

    def __init__(self, vault: Vault) -> None:
        self._database, self._caller = vault.database, vault.caller
        self._own = api_keys.c.tenant == vault.caller.tenant

    def make(self, name: str, role: Role) -> ApiKey:
        """Make a key. Its `secret` cannot be had again."""
        require_id(name, "a key's name")
        if role not in ROLES:
            raise ArgumentError(f"the role must be one of {', '.join(ROLES)}")
        secret = new_secret("paraph_")
        row = {"tenant": self._caller.tenant, "name": name, "role": role, "created": time.time()}
        with self._database.writing(alone=True) as connection:
            taken = sa.select(api_keys.c.name).where(self._own, api_keys.c.name == name)
            if name == FIRST_KEY or connection.scalar(taken):
                raise ConflictError("exists already; choose another name", source=f"key {name}")
            insert = api_keys.insert().returning(api_keys)
            made = connection.execute(insert, row | {"digest": digest_of(secret)}).one()
            journal.note(connection, self._caller, "key_made", f"the key {name} may {role}")
        return _key(made, secret)

    def revoke(self, name: str) -> None:
        """End a key, and the signing links that it made, at once."""
        require_id(name, "a key's name")
        with self._database.writing(alone=True) as connection:
            removal = api_keys.delete().where(self._own, api_keys.c.name == name)
            if not connection.execute(removal).rowcount:
                raise NotFoundError("does not exist", source=f"key {name}")
            made = (links.c.tenant == self._caller.tenant) & (links.c.key_name == name)
            now = time.time()
            connection.execute(links.update().where(made, links.c.expires > now), {"expires": now})
            journal.note(connection, self._caller, "key_revoked", f"the key {name} was revoked")

    def all(self) -> list[ApiKey]:
        with self._database.reading() as connection:
            listed = sa.select(api_keys).where(self._own).order_by(api_keys.c.name)
            return list(map(_key, connection.execute(listed)))

    def identify(self, secret: str) -> ApiKey | None:
        """The key that has this secret, in whichever tenant."""
        with self._database.reading() as connection:
            found = connection.execute(_BY_DIGEST, {"wanted": digest_of(secret)}).first()
        return None if found is None else _key(found)


def _key(row: Row, secret: str | None = None) -> ApiKey:
    return ApiKey(row.name, row.role, row.tenant, moment(row.created), secret)
