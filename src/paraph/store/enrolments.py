"""Changes to a signer's references."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from paraph.errors import ConflictError, EnrolmentError, StoreError, UnknownReferenceError
from paraph.limits import require_reference_count
from paraph.methods.registry import MIXED, settle_method
from paraph.signature import Signature
from paraph.store.database import Database
from paraph.store.history import History
from paraph.store.packing import as_kept, kind_of_packed, pack, unpack
from paraph.store.records import Origin, moment
from paraph.store.templates import Templates
from paraph.store.vault import Enrolment, Kept, Row, Vault
from paraph.verification import Method, Policy
from paraph.verification.enrolment import enroll_new
from paraph.verification.fingerprints import record_of
from paraph.verification.guards import objection
from paraph.verification.learning import rolled_over


class Enrolments:
    """The slow checks run outside the lock, and again if the signer has changed meanwhile."""

    def __init__(
        self, database: Database, vault: Vault, templates: Templates, method: Method
    ) -> None:
        self._database, self._vault = database, vault
        self._templates, self._method = templates, method

    def checked(
        self, new: Sequence[Signature], origin: Origin, held: Sequence[Kept] = ()
    ) -> list[Kept]:
        """The `new` references as they are kept, once they have passed beside those `held`."""
        stored = [unpack(each.packed) for each in held]
        method = settle_method(self._method, [*stored, *new], Policy())
        enroll_new(method, new, Policy(), stored=stored)
        return [Kept(pack(as_kept(each)), time.time(), origin) for each in new]

    def begin(self, signer: str, references: list[Kept], *, replace: bool) -> Row:
        """Enrol a signer, who may exist only if they are to be replaced."""
        while True:
            with self._database.reading() as connection:
                row = self._vault.find(connection, signer)
                if row and not replace:
                    cause = "is enrolled already; give `add` or `replace`"
                    raise ConflictError(cause, source=f"signer {signer}")
                old = row and Enrolment(row.revision, [])
                with suppress(StoreError, LookupError):  # replacing also mends a damaged signer
                    old = old and self._vault.enrolment(connection, signer)
            if done := self._write(signer, old, references, rejections=0, locked_until=0):
                return self._scrubbed(done) if old else done

    def add(self, signer: str, new: Sequence[Signature]) -> Row:
        def extended(held: list[Kept]) -> list[Kept]:
            require_reference_count(sum(each.origin == "enrolled" for each in held) + len(new))
            return held + self.checked(new, "enrolled", held)

        return self._revise(signer, extended)

    def learn(self, signer: str, signature: Signature, origin: Origin) -> Row:
        """Learning the same signature again changes nothing, so that a retry is safe."""
        packed = pack(as_kept(signature))

        def extended(held: list[Kept]) -> list[Kept]:
            if any(each.packed == packed for each in held):
                return held
            held = held + self.checked([signature], origin, held)
            learned = [each for each in held if each.origin != "enrolled"]
            dropped = [learned[n] for n in rolled_over([unpack(e.packed) for e in learned])]
            return [each for each in held if each not in dropped]

        return self._revise(signer, extended)

    def remove(self, signer: str, reference: int) -> Row:
        def without(held: list[Kept]) -> list[Kept]:
            if all(each.id != reference for each in held):
                raise UnknownReferenceError(
                    f"has no reference {reference}", source=f"signer {signer}"
                )
            return [each for each in held if each.id != reference]

        return self._scrubbed(self._revise(signer, without))

    def unlearn(self, signer: str, since: float) -> Row:
        def without(held: list[Kept]) -> list[Kept]:
            # Dates are listed to the microsecond, and one that was listed must find its reference.
            return [e for e in held if e.origin == "enrolled" or moment(e.added) < moment(since)]

        return self._scrubbed(self._revise(signer, without))

    def _revise(self, signer: str, change: Callable[[list[Kept]], list[Kept]]) -> Row:
        while True:
            with self._database.reading() as connection:
                row = self._vault.row(connection, signer)
                old = self._vault.enrolment(connection, signer)
            if not (references := change(old.references)):
                cause = "would have no reference left; add one first, or delete the signer"
                raise EnrolmentError(cause, source=f"signer {signer}")
            if references == old.references:
                return row
            if done := self._write(signer, old, references):
                return done

    def _write(
        self, signer: str, old: Enrolment | None, references: list[Kept], **changes: Any
    ) -> Row | None:
        """None if the signer is no longer as they were. References that leave are remembered."""
        staying = {each.packed for each in references}
        leaving = [
            unpack(e.packed) for e in (old.references if old else ()) if e.packed not in staying
        ]
        records = [record_of(each, by_shape=False) for each in leaving if not objection(each)]
        kinds = {kind_of_packed(each) for each in staying}
        changes["kind"] = MIXED if len(kinds) > 1 else kinds.pop()
        with self._database.writing(alone=True) as connection:
            found = self._vault.find(connection, signer, lock=True)
            if (found and found.revision) != (old and old.revision):
                return None
            row = found or self._vault.create(connection, signer)
            seal = self._vault.seal_of(row)
            history = History(connection, row, seal)
            for record in records:
                history.remember(record)
            changes["updated"] = time.time() if found else row.created
            row = self._vault.put(connection, row, references, seal, **changes)
        if old:
            self._templates.forget(old.revision)
        return row

    def _scrubbed(self, row: Row) -> Row:
        self._database.scrub()
        return row
