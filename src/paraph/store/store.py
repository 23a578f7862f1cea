"""The store's public face."""

import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from paraph._support.files import PathLike
from paraph.errors import ArgumentError, ConflictError, UnknownSignerError, require_whole
from paraph.methods.registry import find_method, new_references, settle_method
from paraph.signature import Signature
from paraph.store import guards, journal
from paraph.store.database import Database
from paraph.store.packing import as_kept, pack, query_bytes, unpack
from paraph.store.records import LogEntry, Signer, moment, require_id
from paraph.store.schema import signers
from paraph.store.templates import Built, Templates
from paraph.store.vault import Row, Vault
from paraph.verification import Method, Policy, Verdict
from paraph.verification.enrolment import enroll_new
from paraph.verification.explanation import Explanation
from paraph.verification.inputs import as_signature, signature_list
from paraph.verification.policy import policy_of


class Store:
    """Signers and their references, encrypted in a database. Threads and processes may share one.

    `location` is the path of a SQLite file or a PostgreSQL URL, and by default `PARAPH_STORE` or a
    file in the user's data folder. `key` takes the place of `PARAPH_KEY` and of the key file.
    `method` is as in `enroll`. It is not stored, so any later model judges the same references.
    """

    def __init__(
        self,
        location: PathLike | None = None,
        *,
        key: str | None = None,
        method: PathLike | Method = "default",
    ) -> None:
        self.method = find_method(method)
        self.templates, self.database = Templates(self.method), Database(location)
        try:
            self.database.migrate()
            self.vault = Vault(self.database, key)
        except BaseException:
            self.close()
            raise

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
        while True:  # the slow checks run outside the lock, and again if the signer has changed
            revision, packed = None, list[bytes]()
            if add:
                with self.database.reading() as connection:
                    revision, packed = self.vault.enrolment(connection, signer)
            stored = list(map(unpack, packed))
            method = settle_method(self.method, stored + given, Policy())
            enroll_new(method, given, Policy(), stored=stored)
            if kept := self._keep(
                signer,
                given[0].kind,
                packed + [pack(as_kept(each)) for each in given],
                revision,
                replace,
            ):
                return kept

    def restore(self, signer: str, references: list[Signature], *, replace: bool = False) -> None:
        """Keep references that were enrolled elsewhere, even if today's model would refuse them."""
        self._keep(signer, references[0].kind, list(map(pack, references)), None, replace)

    def verify(
        self,
        signer: str,
        signature: Signature,
        *,
        policy: Policy | None = None,
        guarded: bool = False,
        idempotency_key: str | None = None,
        **keywords: Any,
    ) -> Verdict:
        """Judge a signature, and log the verdict. The policy is given as in `enroll`.

        If `guarded`, as for someone who is signing now, a replay is rejected, and five attempts
        in a row that are not accepted lead to `LockedOutError`. A retry under an `idempotency_key`
        gets the first answer.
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
                    guards.require_unlocked(row)
                built = self._template(connection, row, policy)
            verdict, judged = built.template.judge(query)
            with self.database.writing() as connection:
                row = self.vault.row(connection, signer, lock=True)
                if row.revision != built.revision:
                    continue
                if first := self._first_answer(connection, row, retry):
                    return first
                seal = self.vault.seal_of(row)
                if guarded:
                    verdict = guards.guard(connection, row, seal, judged, verdict, built.template)
                journal.record(connection, row, seal, [(verdict, built.model, retry)])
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
            return list(map(unpack, self.vault.enrolment(connection, signer).references))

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

    def _keep(
        self, signer: str, kind: str, packed: list[bytes], adding_to: str | None, replace: bool
    ) -> Signer | None:
        """None if the signer no longer has the revision that is being added to."""
        with self.database.writing(alone=True) as connection:
            old = self.vault.find(connection, signer, lock=True)
            if adding_to and (old is None or old.revision != adding_to):
                return None
            if old and not (adding_to or replace):
                cause = "is enrolled already; give `add` or `replace`"
                raise ConflictError(cause, source=f"signer {signer}")
            row = old or self.vault.create(connection, signer)
            changes: dict[str, Any] = {"kind": kind, "updated": time.time() if old else row.created}
            changes |= {"rejections": 0, "locked_until": 0} if replace else {}
            row = self.vault.put(connection, row, packed, self.vault.seal_of(row), **changes)
        if old and replace:
            self.templates.forget(old.revision)
            self.database.scrub()
        return _signer(row)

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
