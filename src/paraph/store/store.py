"""The store's public face."""

import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Self

import sqlalchemy as sa

from paraph.errors import ArgumentError, ConflictError, UnknownSignerError, option, require_whole
from paraph.formats.arrays import as_signature, signature_list
from paraph.formats.files import PathLike
from paraph.methods import Method, Verdict, enroll, find_method
from paraph.methods.explanation import Explanation
from paraph.signature import Signature
from paraph.store import guards, journal
from paraph.store.database import Database
from paraph.store.packing import pack, unpack
from paraph.store.records import LogEntry, Signer, moment, require_id
from paraph.store.schema import signers
from paraph.store.templates import Built, Templates, Terms
from paraph.store.vault import Row, Vault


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
    ) -> Signer:
        """Enrol a new signer; or `add` to an existing one's references, or `replace` them."""
        require_id(signer)
        if add and replace:
            raise ArgumentError("choose either to add or to replace")
        if not (given := signature_list(references, "references")) and add:
            raise ArgumentError("there are no references to add")
        while True:  # the slow checks run outside the lock, and again if the signer has changed
            revision, packed = "", list[bytes]()
            if add:
                with self.database.reading() as connection:
                    revision, packed = self.vault.enrolment(connection, signer)
            whole = [*map(unpack, packed), *given]
            enroll(whole, method=self.method)
            packed += map(pack, given)
            with self.database.writing(alone=True) as connection:
                old = self.vault.find(connection, signer, lock=True)
                if add and (old is None or old.revision != revision):
                    continue
                if old and not (add or replace):
                    raise ConflictError(
                        f"is enrolled already; give {option('add')} or {option('replace')}",
                        source=f"signer {signer}",
                    )
                row = old or self.vault.create(connection, signer)
                changes = {"kind": whole[0].kind, "updated": time.time() if old else row.created}
                changes |= {"rejections": 0, "locked_until": 0} if replace else {}
                row = self.vault.put(connection, row, packed, self.vault.seal_of(row), **changes)
            if old and replace:
                self.templates.forget(old.revision)
                self.database.scrub()
            return _signer(row)

    def verify(
        self,
        signer: str,
        signature: Signature,
        *,
        threshold: float | None = None,
        false_accept_rate: float | None = None,
        shape_only: bool = False,
        guarded: bool = False,
        idempotency_key: str | None = None,
    ) -> Verdict:
        """Judge a signature, and log the verdict. The first three options are as in `enroll`.

        If `guarded`, as for someone who is signing now, a replay is rejected, and five rejections
        in a row lead to `LockedOutError`. A retry under an `idempotency_key` gets the first answer.
        """
        query = as_signature(signature, "the query")
        terms, retry = Terms(threshold, false_accept_rate, shape_only), None
        if idempotency_key is not None:
            key = str(idempotency_key).encode(errors="replace")
            retry = journal.Retry(b"given " + key, repr(terms).encode() + pack(query))
        while True:  # judging runs outside the lock, and again if the signer has changed
            with self.database.reading() as connection:
                row = self.vault.row(connection, signer)
                if first := self._first_answer(connection, row, retry):
                    return first
                if guarded:
                    guards.require_unlocked(row)
                built = self._template(connection, row, terms)
            verdict = built.template.verify(query)
            with self.database.writing() as connection:
                row = self.vault.row(connection, signer, lock=True)
                if row.revision != built.revision:
                    continue
                if first := self._first_answer(connection, row, retry):
                    return first
                seal = self.vault.seal_of(row)
                if guarded:
                    lowest = built.template.lowest_score
                    verdict = guards.guard(connection, row, seal, query, verdict, lowest)
                journal.record(connection, row, seal, [(verdict, built.model, retry)])
            return verdict

    def explain(
        self,
        signer: str,
        signature: Signature,
        *,
        threshold: float | None = None,
        false_accept_rate: float | None = None,
        shape_only: bool = False,
    ) -> Explanation:
        """The verdict with what led to it, neither guarded nor logged."""
        with self.database.reading() as connection:
            row = self.vault.row(connection, signer)
            built = self._template(connection, row, Terms(threshold, false_accept_rate, shape_only))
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

    def _first_answer(
        self, connection: sa.Connection, row: Row, retry: journal.Retry | None
    ) -> Verdict | None:
        if retry is None:
            return None
        return journal.first_answers(connection, row, self.vault.seal_of(row), [retry]).get(retry)

    def _template(self, connection: sa.Connection, row: Row, terms: Terms) -> Built:
        load = partial(self.vault.enrolment, connection, row.name)
        return self.templates.get(row.revision, terms, load)


def _signer(row: Row) -> Signer:
    return Signer(row.name, row.kind, row.reference_count, moment(row.created), moment(row.updated))
