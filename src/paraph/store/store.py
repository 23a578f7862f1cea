"""The store's public face."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from paraph._support.files import PathLike
from paraph.errors import ArgumentError, EnrolmentError, UnknownSignerError, require_whole
from paraph.methods.registry import find_method, new_references
from paraph.signature import Signature
from paraph.store import journal, lockout
from paraph.store.database import Database
from paraph.store.enrolments import Enrolments
from paraph.store.history import History, record_for
from paraph.store.packing import kind_of_packed, query_bytes, unpack
from paraph.store.records import LogEntry, Reference, Signer, moment, require_id, seconds
from paraph.store.schema import signers
from paraph.store.templates import Built, Templates
from paraph.store.vault import Row, Vault
from paraph.verification import Method, Policy, Verdict
from paraph.verification.explanation import Explanation
from paraph.verification.guards import REPLAY
from paraph.verification.inputs import as_signature, signature_list
from paraph.verification.policy import policy_of


class Store:
    """Signers and their references, encrypted in a database. Threads and processes may share one.

    `location` is the path of a SQLite file or a PostgreSQL URL, and by default `PARAPH_STORE` or a
    file in the user's data folder. `key` takes the place of `PARAPH_KEY` and of the key file.
    `method` is as in `enroll`. It is not stored, so any later model judges the same references.
    With `learn_above`, a signature that is accepted under guard from this score up is learned.
    """

    def __init__(
        self,
        location: PathLike | None = None,
        *,
        key: str | None = None,
        method: PathLike | Method = "default",
        learn_above: float | None = None,
    ) -> None:
        if not (
            learn_above is None or (isinstance(learn_above, Real) and math.isfinite(learn_above))
        ):
            raise ArgumentError("the score to learn above must be a finite number")
        self._learn_above = math.inf if learn_above is None else learn_above
        self.method = find_method(method)
        self.templates, self.database = Templates(self.method), Database(location)
        try:
            self.database.migrate()
            self.vault = Vault(self.database, key)
        except BaseException:
            self.close()
            raise
        self.enrolments = Enrolments(self.database, self.vault, self.templates, self.method)

    def enroll(
        self,
        signer: str,
        references: Iterable[Signature],
        *,
        add: bool = False,
        replace: bool = False,
        all_signatures: bool = False,
    ) -> Signer:
        """Enrol a new signer; or `add` to an existing one's references, or `replace` them.

        `all_signatures` takes every signature in each picture, as in `paraph.enroll`.
        """
        require_id(signer)
        if add and replace:
            raise ArgumentError("choose either to add or to replace")
        if not (given := signature_list(references, "references")) and add:
            raise ArgumentError("there are no references to add")
        given = new_references(self.method, given, all_signatures=all_signatures)
        if add:
            return _signer(self.enrolments.add(signer, given))
        checked = self.enrolments.checked(given, "enrolled")
        return _signer(self.enrolments.begin(signer, checked, replace=replace))

    def learn(self, signer: str, signature: Signature) -> Signer:
        """Add a signature that was confirmed as the signer's by other means.

        Enrolled references stay. Of the learned ones, the latest seven of each kind of device do.
        """
        given = [as_signature(signature, "the signature")]
        (single,) = new_references(self.method, given, all_signatures=False)
        return _signer(self.enrolments.learn(signer, single, "confirmed"))

    def unlearn(self, signer: str, since: date | None = None) -> Signer:
        """Remove the references that were learned from this date or time on, or else all of them.

        A time without a zone is in UTC.
        """
        return _signer(self.enrolments.unlearn(signer, 0 if since is None else seconds(since)))

    def remove_reference(self, signer: str, reference: int) -> Signer:
        """Remove one, by the id that `list_references` gives. The last one cannot be removed."""
        require_whole("a reference's id", reference)
        return _signer(self.enrolments.remove(signer, reference))

    def verify(
        self,
        signer: str,
        signature: Signature,
        *,
        policy: Policy | None = None,
        guarded: bool = True,
        idempotency_key: str | None = None,
        **keywords: Any,
    ) -> Verdict:
        """Judge a signature, and log the verdict. The policy is given as in `enroll`.

        A replay is rejected, and five attempts in a row that are not accepted lead to
        `LockedOutError`. To check an archive, give `guarded=False`: a replay then keeps its outcome
        and is marked `seen_before`. A retry under an `idempotency_key` gets the first answer.
        """
        query = as_signature(signature, "the query")
        policy, retry = policy_of(policy, **keywords), None
        if idempotency_key is not None:
            key = str(idempotency_key).encode(errors="replace")
            retry = journal.Retry(b"given " + key, journal.asked(policy, query_bytes(query)))
        while True:  # judging runs outside the lock, and again if the signer has changed
            with self.database.reading() as connection:
                row = self.vault.row(connection, signer)
                if first := self._first_answer(connection, row, retry):
                    return first
                if guarded:
                    lockout.require_unlocked(row)
                built = self._template(connection, row, policy)
            verdict, judged = judgement = built.template.judge(query)
            record = record_for(built.template, judgement)
            with self.database.writing() as connection:
                row = self.vault.row(connection, signer, lock=True)
                if row.revision != built.revision:
                    continue
                if first := self._first_answer(connection, row, retry):
                    return first
                seal = self.vault.seal_of(row)
                verdict = History(connection, row, seal).note(verdict, record)
                if guarded:
                    lockout.require_unlocked(row)
                    if verdict.seen_before:
                        lowest = built.template.lowest_score
                        verdict = replace(verdict, **REPLAY._asdict(), score=lowest)
                    lockout.count_attempt(connection, row, accepted=verdict.accepted)
                journal.record(connection, row, seal, [(verdict, built.model, retry)])
            if guarded and verdict.accepted and verdict.score >= self._learn_above:
                with suppress(EnrolmentError, UnknownSignerError):  # the verdict stands without it
                    self.enrolments.learn(signer, judged, "accepted")
            return verdict

    def explain(
        self,
        signer: str,
        signature: Signature,
        *,
        policy: Policy | None = None,
        **keywords: Any,
    ) -> Explanation:
        """The verdict with what led to it, neither guarded nor logged."""
        with self.database.reading() as connection:
            row = self.vault.row(connection, signer)
            built = self._template(connection, row, policy_of(policy, **keywords))
        return built.template.explain(signature)

    def signer(self, signer: str) -> Signer:
        with self.database.reading() as connection:
            return _signer(self.vault.row(connection, signer))

    def signers(self, *, after: str | None = None, limit: int = 100) -> list[Signer]:
        """A page of signers in the order of their ids. Give the last id as `after` for the next."""
        require_whole("limit", limit, least=1)
        page = sa.select(signers).order_by(signers.c.name).limit(limit)
        if after:
            require_id(after)
            page = page.where(signers.c.name > after)
        with self.database.reading() as connection:
            return list(map(_signer, connection.execute(page)))

    def all_signers(self) -> Iterator[Signer]:
        after = None
        while page := self.signers(after=after, limit=1000):
            yield from page
            after = page[-1].id

    def references(self, signer: str) -> list[Signature]:
        with self.database.reading() as connection:
            enrolment = self.vault.enrolment(connection, signer)
        return [unpack(each.packed) for each in enrolment.references]

    def list_references(self, signer: str) -> list[Reference]:
        """What is known of each, in the order in which `references` gives them."""
        with self.database.reading() as connection:
            enrolment = self.vault.enrolment(connection, signer)
        doubtful = self.templates.get(enrolment.revision, Policy(), lambda: enrolment).doubtful
        return [
            Reference(
                each.id,
                moment(each.added),
                each.origin,
                kind := kind_of_packed(each.packed),
                getattr(unpack(each.packed), "device", None) if kind == "pen" else None,
                each.id in doubtful,
            )
            for each in enrolment.references
        ]

    def log(self, signer: str, *, before: int | None = None, limit: int = 100) -> list[LogEntry]:
        """A page of verifications, latest first. Give the last id as `before` for the next."""
        require_whole("limit", limit, least=1)
        with self.database.reading() as connection:
            return journal.entries(connection, self.vault.row(connection, signer), before, limit)

    def delete(self, signer: str) -> None:
        """Remove the signer with their references and their log."""
        require_id(signer)
        removal = signers.delete().where(signers.c.name == signer).returning(signers.c.revision)
        with self.database.writing() as connection:
            revision = connection.scalar(removal)
        # Also if nobody was found, as the deletion that removed them may have been cut short.
        self.database.scrub()
        if revision is None:
            raise UnknownSignerError(signer)
        self.templates.forget(revision)

    def rotate_key(self) -> int:
        """Encrypt everything under a new key, and give the number of signers."""
        count = self.vault.rotate()
        self.database.scrub()
        return count

    @property
    def files(self) -> list[Path]:
        """Those that the store lives in, which nothing may overwrite."""
        return [file for file in (self.database.file, self.vault.key_file) if file]

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _first_answer(
        self, connection: sa.Connection, row: Row, retry: journal.Retry | None
    ) -> Verdict | None:
        if retry is None:
            return None
        return journal.first_answers(connection, row, self.vault.seal_of(row), [retry]).get(retry)

    def _template(self, connection: sa.Connection, row: Row, policy: Policy) -> Built:
        load = partial(self.vault.enrolment, connection, row.name)
        return self.templates.get(row.revision, policy, load)


def _signer(row: Row) -> Signer:
    return Signer(row.name, row.kind, row.reference_count, moment(row.created), moment(row.updated))
