"""The signatures that wait for a reviewer, and the decisions on them."""

import time
from typing import Any

import sqlalchemy as sa

from paraph.errors import (
    ArgumentError,
    ConflictError,
    EnrolmentError,
    NotFoundError,
    UnknownSignerError,
    require_whole,
)
from paraph.signature import Signature
from paraph.store import journal
from paraph.store.audit import ENTRIES, entry_of
from paraph.store.database import Database
from paraph.store.enrolments import Enrolments
from paraph.store.history import History
from paraph.store.packing import unpack
from paraph.store.records import Case, Decision, moment, signer_id
from paraph.store.schema import cases, log
from paraph.store.vault import Row, Vault, case_place
from paraph.verification.fingerprints import record_of

_CASES = ENTRIES.add_columns(cases.c.expires).join(cases, cases.c.id == log.c.id)


class Reviews:
    def __init__(self, vault: Vault, enrolments: Enrolments) -> None:
        self._vault, self._enrolments = vault, enrolments

    def waiting(self, signer: str | None, after: int, limit: int) -> list[Case]:
        require_whole("limit", limit, least=1)
        page = self._open().where(cases.c.id > after).order_by(cases.c.id).limit(limit)
        with self._vault.database.reading() as connection:
            if signer is not None:
                page = page.where(cases.c.signer == self._vault.row(connection, signer).id)
            return list(map(_case, connection.execute(page)))

    def case(self, number: int) -> Case:
        with self._vault.database.reading() as connection:
            return _case(self._row(connection, number))

    def signature(self, number: int) -> Signature:
        while True:  # again if a rotation came between the two readings
            with self._vault.database.reading() as connection:
                name = signer_id(self._row(connection, number).name)
                owner = self._vault.row(connection, name)
                sealed = connection.scalar(sa.select(cases.c.sealed).where(cases.c.id == number))
                if sealed and self._vault.row(connection, name).secret == owner.secret:
                    return unpack(self._vault.seal_of(owner).open(sealed, case_place(number)))

    def decide(self, number: int, genuine: bool, learn: bool) -> Decision:
        if not isinstance(genuine, bool):
            raise ArgumentError("genuine must be True or False")
        if learn and not genuine:
            raise ArgumentError("only a genuine signature can be learned")
        entry, signature = self.case(number).verification, self.signature(number)
        signer = str(entry.signer)
        record = record_of(signature, by_shape=False) if genuine else None
        with self._vault.database.writing() as connection:
            row = self._vault.row(connection, signer, lock=True)
            self._row(connection, number)  # another reviewer may have been quicker
            connection.execute(cases.delete().where(cases.c.id == number))
            history = History(connection, row, self._vault.seal_of(row))
            if record and not history.knows(record):
                history.remember(record)
            reason = f"the signature was found to be {'genuine' if genuine else 'not genuine'}"
            about: dict[str, Any] = {
                "verification": number,
                "genuine": genuine,
                "document": entry.document,
            }
            journal.note(connection, self._vault.caller, "decision", reason, row, **about)
        self._vault.database.scrub()
        try:
            if learn:
                self._enrolments.learn(signer, signature, "confirmed", beside=entry.references)
        except (EnrolmentError, UnknownSignerError) as error:
            return Decision(number, genuine, not_learned=error.cause)
        return Decision(number, genuine, learned=learn)

    def _open(self) -> sa.Select[Any]:
        own = cases.c.tenant == self._vault.caller.tenant
        return _CASES.where(own, cases.c.expires > time.time())

    def _row(self, connection: sa.Connection, number: int) -> Row:
        require_whole("a verification's id", number)
        number, source = min(number, 2**63 - 1), f"verification {number}"
        if found := connection.execute(self._open().where(cases.c.id == number)).first():
            return found
        own = log.c.tenant == self._vault.caller.tenant
        if connection.scalar(sa.select(log.c.id).where(own, log.c.verification == number)):
            raise ConflictError("was decided already", source=source)
        raise NotFoundError("is not waiting for review", source=source)


def drop_expired(database: Database, table: sa.Table, grace: float = 0) -> None:
    """Remove the rows, of all tenants, that expired more than `grace` seconds ago."""
    expired = table.c.expires <= time.time() - grace
    with database.reading() as connection:
        if connection.scalar(sa.select(table.c.id).where(expired).limit(1)) is None:
            return
    with database.writing(alone=True) as connection:
        connection.execute(table.delete().where(expired))
    database.scrub()


def _case(row: Row) -> Case:
    return Case(entry_of(row), moment(row.expires))
