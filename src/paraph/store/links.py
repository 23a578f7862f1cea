"""Signing links: each lets a browser enrol or verify one signer, once, for a short time."""

import json
import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

import sqlalchemy as sa

from paraph.errors import ArgumentError, ConflictError, NotFoundError, require_whole
from paraph.store import journal
from paraph.store.api_keys import digest_of, new_secret
from paraph.store.records import Caller, moment, require_document, require_id
from paraph.store.schema import links
from paraph.store.vault import Row, Vault
from paraph.verification import Policy, Verdict

Purpose = Literal["enrol", "verify"]
TOKEN_PREFIX = "link_"
USUAL_SECONDS, MOST_SECONDS, MOST_SIGNATURES = 15 * 60, 24 * 3600, 10
# The server can fetch the result for so long after the link has expired.
RESULT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Link:
    """`signatures` is how many the signer gives. `token` is there only when it has just been made.

    Once a verification's `status` is "done", it has the `verdict`.
    """

    id: str
    signer: str
    purpose: Purpose
    document: str | None
    signatures: int
    expires: datetime
    status: Literal["waiting", "done", "expired"]
    verdict: Verdict | None
    replaces: bool
    policy: Policy
    caller: Caller
    token: str | None = field(default=None, repr=False)

    @property
    def retry_key(self) -> bytes:
        """The log takes an idempotency key only once, which is what lets a link serve only once."""
        return _retry_key(self.id)


class Links:
    """Those of one tenant."""

    def __init__(self, vault: Vault) -> None:
        self._vault, self._own = vault, links.c.tenant == vault.caller.tenant

    def make(
        self,
        signer: str,
        purpose: Purpose,
        *,
        document: str | None = None,
        seconds: int = USUAL_SECONDS,
        signatures: int = 5,
        replace: bool = False,
        policy: Policy | None = None,
    ) -> Link:
        """To enrol takes so many `signatures`, and an existing signer only with `replace`."""
        require_document(document)
        require_whole("seconds", seconds, least=1)
        require_whole("signatures", signatures, least=1)
        if purpose not in get_args(Purpose):
            raise ArgumentError('the purpose must be "enrol" or "verify"')
        if seconds > MOST_SECONDS or signatures > MOST_SIGNATURES:
            raise ArgumentError(
                f"a link lasts at most a day, for at most {MOST_SIGNATURES} signatures"
            )
        token, caller = new_secret(TOKEN_PREFIX), self._vault.caller
        values = {
            "id": secrets.token_hex(12),
            "digest": digest_of(token),
            "tenant": caller.tenant,
            "key_name": caller.key,
            "signer": signer,
            "purpose": purpose,
            "document": document,
            "signatures": signatures if purpose == "enrol" else 1,
            "replaces": replace,
            "policy": journal.policy_text(policy or Policy()),
            "expires": time.time() + seconds,
        }
        with self._vault.database.writing() as connection:
            if purpose == "verify":
                self._vault.row(connection, signer, lock=True)
            elif self._vault.find(connection, signer, lock=True) and not replace:
                raise ConflictError(
                    "is enrolled already; give `replace`", source=f"signer {signer}"
                )
            made = connection.execute(links.insert().returning(links), values).one()
            return self._link(connection, made, token)

    def get(self, link: str) -> Link:
        """By its `id`."""
        require_id(link, "a link's id")
        if not (found := self._where(self._own, links.c.id == link)):
            raise NotFoundError("there is no such signing link")
        return found[0]

    def of_signer(self, signer: str) -> list[Link]:
        return self._where(self._own, links.c.signer == signer)

    def identify(self, token: str) -> Link | None:
        """The link that has this token, in whichever tenant, unless it has expired."""
        found = self._where(links.c.digest == digest_of(token), links.c.expires > time.time())
        return found[0] if found else None

    def _where(self, *rules: sa.ColumnElement[bool]) -> list[Link]:
        with self._vault.database.reading() as connection:
            rows = connection.execute(sa.select(links).where(*rules)).all()
            return [self._link(connection, row) for row in rows]

    def _link(self, connection: sa.Connection, row: Row, token: str | None = None) -> Link:
        vault = self._vault.for_caller(Caller(row.tenant, row.key_name))
        owner, key = vault.find(connection, row.signer), _retry_key(row.id)
        used = (
            journal.entries_under(connection, owner, vault.seal_of(owner), [key]) if owner else []
        )
        return Link(
            row.id,
            row.signer,
            row.purpose,
            row.document,
            row.signatures,
            moment(row.expires),
            "done" if used else "waiting" if row.expires > time.time() else "expired",
            journal.verdict_of(used[0]) if used and row.purpose == "verify" else None,
            row.replaces,
            Policy(**json.loads(row.policy)),
            vault.caller,
            token,
        )


def _retry_key(link: str) -> bytes:
    return f"link {link}".encode()
