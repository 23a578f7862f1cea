"""Changes to a signer's references."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa

from paraph.errors import (
    ConflictError,
    EnrolmentError,
    StoreError,
    UnknownReferenceError,
    UnknownSignerError,
)
from paraph.limits import require_point_count, require_reference_count
from paraph.methods.registry import MIXED, settle_method
from paraph.signature import Signature, Trajectory
from paraph.signature.digests import digest
from paraph.store import journal
from paraph.store.history import History
from paraph.store.packing import as_kept, kind_of_packed, pack, traced, unpack
from paraph.store.records import Event, Origin, moment, require_document
from paraph.store.schema import links, signers
from paraph.store.templates import Built, Templates
from paraph.store.vault import Enrolment, Kept, Row, Vault
from paraph.verification import Method, Policy
from paraph.verification.enrolment import enroll_new
from paraph.verification.fingerprints import record_of
from paraph.verification.guards import objection
from paraph.verification.learning import rolled_over


class Change(NamedTuple):
    """What the log says of a change."""

    event: Event
    reason: str
    document: str | None = None
    retry: journal.Retry | None = None


class Enrolments:
    """The slow checks run outside the lock, and again if the signer has changed meanwhile."""

    def __init__(self, vault: Vault, templates: Templates, method: Method) -> None:
        self._database, self._vault = vault.database, vault
        self._templates, self._method = templates, method

    def checked(
        self, new: Sequence[Signature], origin: Origin, held: Sequence[Kept] = ()
    ) -> list[Kept]:
        """The `new` references as they are kept, once they have passed beside those `held`."""
        stored = [unpack(each.packed, each.traced) for each in held]
        require_point_count(sum(len(e) for e in (*stored, *new) if isinstance(e, Trajectory)))
        method = settle_method(self._method, [*stored, *new], Policy())
        enroll_new(method, new, Policy(), stored=stored)
        return [Kept(pack(as_kept(e)), time.time(), origin, traced=traced(e)) for e in new]

    def enrol(
        self,
        signer: str,
        new: Sequence[Signature],
        *,
        add: bool = False,
        replace: bool = False,
        document: str | None = None,
        retry_key: bytes | None = None,
    ) -> Row:
        require_document(document)
        retry = None
        if retry_key is not None:
            asked = repr(("enrol", add, replace, document, list(map(digest, new))))
            retry = journal.Retry(retry_key, asked.encode())
        with self._database.reading() as connection:
            if done := self._done_before(connection, signer, retry):
                return done
        if not add:
            checked = self.checked(new, "enrolled")
            return self.begin(signer, checked, replace=replace, document=document, retry=retry)

        def extended(held: list[Kept]) -> list[Kept]:
            require_reference_count(sum(each.origin == "enrolled" for each in held) + len(new))
            return held + self.checked(new, "enrolled", held)

        change = Change("addition", "references were added", document, retry)
        return self._revise(signer, extended, change)

    def begin(self, signer: str, references: list[Kept], *, replace: bool, **about: Any) -> Row:
        """Enrol a signer, who may exist only if they are to be replaced. `about` is as `Change`."""
        while True:
            with self._database.reading() as connection:
                row = self._vault.find(connection, signer)
                if done := self._done_before(connection, signer, about.get("retry")):
                    return done
                if row and not replace:
                    cause = "is enrolled already; give `add` or `replace`"
                    raise ConflictError(cause, source=f"signer {signer}")
                old = row and Enrolment(row.revision, [])
                with suppress(StoreError, LookupError):  # replacing also mends a damaged signer
                    old = old and self._vault.enrolment(connection, signer)
            reason = "all references were replaced" if old else "the signer was enrolled"
            change = Change("enrolment", reason, **about)
            if done := self._write(signer, old, references, change, rejections=0, locked_until=0):
                return self._scrubbed(done) if old else done

    def learn(
        self, signer: str, signature: Signature, origin: Origin, beside: Collection[int] = ()
    ) -> Row:
        """Learning the same signature again changes nothing, so that a retry is safe.

        If the signature was judged, `beside` has the ids of the references that it was judged by.
        """
        packed = pack(as_kept(signature))

        def extended(held: list[Kept]) -> list[Kept]:
            if any(each.packed == packed for each in held):
                return held
            if beside and all(each.id not in beside for each in held):
                raise EnrolmentError("the references were replaced after this signature was judged")
            held = held + self.checked([signature], origin, held)
            learned = [each for each in held if each.origin != "enrolled"]
            dropped = [learned[n] for n in rolled_over([unpack(e.packed) for e in learned])]
            return [each for each in held if each not in dropped]

        return self._revise(
            signer, extended, Change("learning", f"a signature was {origin} and learned")
        )

    def remove(self, signer: str, reference: int) -> Row:
        def without(held: list[Kept]) -> list[Kept]:
            if all(each.id != reference for each in held):
                raise UnknownReferenceError(
                    f"has no reference {reference}", source=f"signer {signer}"
                )
            return [each for each in held if each.id != reference]

        change = Change("removal", "a reference was removed")
        return self._scrubbed(self._revise(signer, without, change))

    def unlearn(self, signer: str, since: float) -> Row:
        def without(held: list[Kept]) -> list[Kept]:
            # Dates are listed to the microsecond, and one that was listed must find its reference.
            return [e for e in held if e.origin == "enrolled" or moment(e.added) < moment(since)]

        change = Change("removal", "learned references were removed")
        return self._scrubbed(self._revise(signer, without, change))

    def delete(self, signer: str) -> None:
        """The log keeps that someone was deleted, and by which key, but not who."""
        caller = self._vault.caller
        removal = signers.delete().where(signers.c.name == caller.stored_name(signer))
        with self._database.writing() as connection:
            if revision := connection.scalar(removal.returning(signers.c.revision)):
                journal.note(connection, caller, "deletion", "a signer was deleted")
            connection.execute(
                links.delete().where(links.c.tenant == caller.tenant, links.c.signer == signer)
            )
        # Also if nobody was found, as the deletion that removed them may have been cut short.
        self._database.scrub()
        if revision is None:
            raise UnknownSignerError(signer)
        self._templates.forget(revision)

    def keep_tracings(self, signer: str, built: Built) -> None:
        """Store those that building had to work out, as after an import or an upgrade."""
        if not (tracings := built.new_tracings.copy()):
            return
        built.new_tracings.clear()
        with self._database.writing() as connection:
            row = self._vault.find(connection, signer, lock=True)
            if row and row.revision == built.revision:
                held = self._vault.enrolment(connection, signer).references
                kept = [each._replace(traced=tracings.get(each.id, each.traced)) for each in held]
                self._vault.put(connection, row, kept, self._vault.seal_of(row), row.revision)

    def _done_before(
        self, connection: sa.Connection, signer: str, retry: journal.Retry | None
    ) -> Row | None:
        if retry is None or (row := self._vault.find(connection, signer)) is None:
            return None
        return (
            row
            if journal.first_entries(connection, row, self._vault.seal_of(row), [retry])
            else None
        )

    def _revise(
        self, signer: str, revised: Callable[[list[Kept]], list[Kept]], change: Change
    ) -> Row:
        while True:
            with self._database.reading() as connection:
                row = self._vault.row(connection, signer)
                old = self._vault.enrolment(connection, signer)
                if done := self._done_before(connection, signer, change.retry):
                    return done
            if not (references := revised(old.references)):
                cause = "would have no reference left; add one first, or delete the signer"
                raise EnrolmentError(cause, source=f"signer {signer}")
            if references == old.references:
                return row
            if done := self._write(signer, old, references, change):
                return done

    def _write(
        self,
        signer: str,
        old: Enrolment | None,
        references: list[Kept],
        change: Change,
        **columns: Any,
    ) -> Row | None:
        """None if the signer is no longer as they were. References that leave are remembered."""
        staying = {each.packed for each in references}
        gone = [each for each in (old.references if old else ()) if each.packed not in staying]
        leaving = [unpack(each.packed, each.traced) for each in gone]
        records = [record_of(each, by_shape=False) for each in leaving if not objection(each)]
        kinds = {kind_of_packed(each) for each in staying}
        columns["kind"] = MIXED if len(kinds) > 1 else kinds.pop()
        with self._database.writing(alone=True) as connection:
            found = self._vault.find(connection, signer, lock=True)
            if (found and found.revision) != (old and old.revision):
                return None
            before = found or self._vault.create(connection, signer)
            seal = self._vault.seal_of(before)
            history = History(connection, before, seal)
            for record in records:
                history.remember(record)
            columns["updated"] = time.time() if found else before.created
            row = self._vault.put(connection, before, references, seal, **columns)
            added = range(before.last_reference + 1, row.last_reference + 1)
            journal.note(
                connection,
                self._vault.caller,
                change.event,
                change.reason,
                row,
                references=added or [each.id for each in gone],
                sealed_retry=(seal, change.retry) if change.retry else (None, None),
                document=change.document,
            )
        if old:
            self._templates.forget(old.revision)
        return row

    def _scrubbed(self, row: Row) -> Row:
        self._database.scrub()
        return row
