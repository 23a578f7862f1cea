"""The store's public face."""

import copy
import math
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from paraph._support.files import PathLike
from paraph.errors import ArgumentError, require_whole
from paraph.methods.registry import find_method, new_references
from paraph.signature import Signature
from paraph.store import audit, lockout, schema
from paraph.store.api_keys import ApiKeys
from paraph.store.database import Database
from paraph.store.enrolments import Enrolments
from paraph.store.links import RESULT_SECONDS, Links
from paraph.store.packing import unpack
from paraph.store.records import (
    Caller,
    Case,
    Decision,
    LogEntry,
    Reference,
    Signer,
    moment,
    require_id,
    seconds,
    signer_id,
)
from paraph.store.reviews import Reviews, drop_expired
from paraph.store.schema import DEFAULT_TENANT, signers
from paraph.store.templates import Templates
from paraph.store.vault import Row, Vault
from paraph.store.verifying import Request, Verifier, given_key
from paraph.verification import Method, Policy, Verdict
from paraph.verification.explanation import Explanation
from paraph.verification.inputs import as_signature, signature_list
from paraph.verification.policy import is_finite, policy_of


class Store:
    """Signers and their references, encrypted in a database. Threads and processes may share one.

    Parameters
    ----------
    location
        The path of a SQLite file, or a PostgreSQL URL. By default it is `PARAPH_STORE`, or else a
        file in the user's data folder.
    key
        The encryption key, in place of `PARAPH_KEY` and the key file.
    method
        What judges, as in `paraph.enroll`. It is not stored, so a later model can take over.
    learn_above
        Learn each signature that is accepted, under the guards, with this score or more.
    tenant
        Whose signers to work with. Tenants share a database and see nothing of each other.
    create
        Whether to make the store if it does not exist.

    Raises
    ------
    StoreError
        If the store cannot be opened, or its key is missing or wrong.

    Examples
    --------
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder, paraph.Store(f"{folder}/our.db") as store:
    ...     _ = store.enroll("ann", [signer.genuine(n) for n in range(5)])
    ...     store.verify("ann", signer.genuine(5)).outcome
    'accepted'
    """

    def __init__(
        self,
        location: PathLike | None = None,
        *,
        key: str | None = None,
        method: PathLike | Method = "default",
        learn_above: float | None = None,
        tenant: str = DEFAULT_TENANT,
        create: bool = True,
    ) -> None:
        if not (learn_above is None or is_finite(learn_above)):
            raise ArgumentError("the score to learn above must be a finite number")
        require_id(tenant, "a tenant's name")
        self._learn_above = math.inf if learn_above is None else learn_above
        self.method = find_method(method)
        self.templates, self.database = Templates(self.method), Database(location, create=create)
        try:
            self.database.migrate()
            self._attach(Vault(self.database, key, Caller(tenant)))
            self.drop_expired()
        except BaseException:
            self.close()
            raise

    def for_tenant(self, tenant: str, *, key_name: str | None = None) -> Self:
        """The same open store, as another tenant sees it. Its log entries name `key_name`."""
        require_id(tenant, "a tenant's name")
        view = copy.copy(self)
        view._attach(self.vault.for_caller(Caller(tenant, key_name)))
        return view

    def _attach(self, vault: Vault) -> None:
        self.vault, self.api_keys, self.links = vault, ApiKeys(vault), Links(vault)
        self.enrolments = Enrolments(vault, self.templates, self.method)
        self.verifier = Verifier(vault, self.templates, self.enrolments, self._learn_above)
        self._reviews = Reviews(vault, self.enrolments)

    def enroll(
        self,
        signer: str,
        references: Iterable[Signature],
        *,
        add: bool = False,
        replace: bool = False,
        all_signatures: bool = False,
        idempotency_key: str | None = None,
    ) -> Signer:
        """Enrol a new signer, or change an existing signer's references.

        Parameters
        ----------
        signer
            Your id for the person.
        references
            Signatures that they really wrote. Five is a good number.
        add
            Add to an existing signer's references.
        replace
            Replace an existing signer's references.
        all_signatures
            Take every signature in each picture, as on a specimen card.
        idempotency_key
            Any text. A second call with the same key changes nothing.

        Returns
        -------
        Signer
            Their id, kind and number of references.

        Raises
        ------
        ConflictError
            If the signer exists, and neither `add` nor `replace` is given.
        EnrolmentError
            If a reference is trivial, repeated or clearly someone else's.
        """
        require_id(signer)
        if add and replace:
            raise ArgumentError("choose either to add or to replace")
        if not (given := signature_list(references, "references")) and add:
            raise ArgumentError("there are no references to add")
        given = new_references(self.method, given, all_signatures=all_signatures)
        key = given_key(idempotency_key)
        return _signer(
            self.enrolments.enrol(signer, given, add=add, replace=replace, retry_key=key)
        )

    def learn(self, signer: str, signature: Signature) -> Signer:
        """Add a signature that was confirmed as the signer's by other means.

        Enrolled references always stay. The store keeps the latest seven learned ones for each kind
        of device.

        Parameters
        ----------
        signer
            The signer's id.
        signature
            The confirmed signature.

        Returns
        -------
        Signer
            With their new number of references.

        Raises
        ------
        EnrolmentError
            If `enroll` would refuse the signature.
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
        document: str | None = None,
        guarded: bool = True,
        idempotency_key: str | None = None,
        **keywords: Any,
    ) -> Verdict:
        """Judge a signature against a stored signer, and log the verdict.

        Parameters
        ----------
        signer
            The signer's id.
        signature
            A pen signature, a picture or a document.
        policy
            Where to accept and where to reject.
        document
            Your own id for what was signed, for the log.
        guarded
            Reject replays, and count attempts towards a lockout. Turn it off to check an archive. A
            replay then keeps its outcome, and is marked `seen_before`.
        idempotency_key
            Any text. A second call with the same key gets the first answer.
        **keywords
            The parts of a `Policy`.

        Returns
        -------
        Verdict
            With the `id` of its log entry.

        Raises
        ------
        UnknownSignerError
            If no signer has this id.
        LockedOutError
            After five attempts in a row that were not accepted.
        """
        query = as_signature(signature, "the query")
        policy, key = policy_of(policy, **keywords), given_key(idempotency_key)
        return self.verifier.verify(Request(signer, query, policy, document, key, guarded)).verdict

    def explain(
        self,
        signer: str,
        signature: Signature,
        *,
        policy: Policy | None = None,
        **keywords: Any,
    ) -> Explanation:
        """Explain a verdict, without applying the guards or writing to the log."""
        with self.database.reading() as connection:
            row = self.vault.row(connection, signer)
            built = self.verifier.template(connection, row, policy_of(policy, **keywords))
        return built.template.explain(signature)

    def signer(self, signer: str) -> Signer:
        """Give the signer's kind, number of references and dates."""
        with self.database.reading() as connection:
            return _signer(self.vault.row(connection, signer))

    def seconds_locked(self, signer: str) -> int:
        """How long the signer must still wait after too many failed attempts, or 0."""
        with self.database.reading() as connection:
            return lockout.seconds_left(self.vault.row(connection, signer))

    def signers(
        self, *, after: str | None = None, limit: int = 100, search: str | None = None
    ) -> list[Signer]:
        """A page of signers in the order of their ids. Give the last id as `after` for the next.

        With `search`, only those whose id holds this text, in any letter case.
        """
        require_whole("limit", limit, least=1)
        caller = self.vault.caller
        page = sa.select(signers).where(signers.c.tenant == caller.tenant)
        page = page.order_by(signers.c.name).limit(limit)
        if after:
            page = page.where(signers.c.name > caller.stored_name(after))
        if search:
            if not search.isprintable():
                return []
            own_id = sa.func.substr(signers.c.name, len(caller.stored_name("-")), type_=sa.Text)
            page = page.where(own_id.icontains(search, autoescape=True))
        with self.database.reading() as connection:
            return list(map(_signer, connection.execute(page)))

    def all_signers(self) -> Iterator[Signer]:
        after = None
        while page := self.signers(after=after, limit=1000):
            yield from page
            after = page[-1].id

    def references(self, signer: str) -> list[Signature]:
        """Give the signer's references."""
        with self.database.reading() as connection:
            enrolment = self.vault.enrolment(connection, signer)
        return [unpack(each.packed) for each in enrolment.references]

    def list_references(self, signer: str) -> list[Reference]:
        """Give each reference's id, date, origin and device, in the order of `references`."""
        return [about for about, _ in self.shown_references(signer)]

    def shown_references(self, signer: str) -> list[tuple[Reference, Signature]]:
        """Give each entry of `list_references` with its signature, read in one transaction."""
        with self.database.reading() as connection:
            enrolment = self.vault.enrolment(connection, signer)
        doubtful = self.templates.get(enrolment.revision, Policy(), lambda: enrolment).doubtful
        signatures = [unpack(each.packed) for each in enrolment.references]
        return [
            (
                Reference(
                    e.id,
                    moment(e.added),
                    e.origin,
                    s.kind,
                    getattr(s, "device", None),
                    e.id in doubtful,
                ),
                s,
            )
            for e, s in zip(enrolment.references, signatures, strict=True)
        ]

    def log(self, signer: str, *, before: int | None = None, limit: int = 100) -> list[LogEntry]:
        """A page of verifications, latest first. Give the last id as `before` for the next."""
        require_id(signer)
        return self.events(signer=signer, event="verification", before=before, limit=limit)

    def events(
        self, *, before: int | None = None, limit: int = 100, **wanted: Any
    ) -> list[LogEntry]:
        """A page of the whole log, latest first. Give the last id as `before` for the next.

        Filter it by `signer`, `event`, `outcome`, `document`, `key`, `since` and `until`.
        """
        return audit.page(self.vault, audit.Filter(**wanted), before, limit)

    def all_events(self, **wanted: Any) -> Iterator[LogEntry]:
        """All pages of `events`."""
        return audit.everything(self.vault, audit.Filter(**wanted))

    def cases(self, *, signer: str | None = None, after: int = 0, limit: int = 100) -> list[Case]:
        """A page of the review queue, oldest first. Give the last id as `after` for the next."""
        self.drop_expired()
        return self._reviews.waiting(signer, after, limit)

    def case(self, verification_id: int) -> Case:
        """One case of the review queue, by the id of its verdict."""
        return self._reviews.case(verification_id)

    def questioned(self, verification_id: int) -> Signature:
        """The signature of a case."""
        return self._reviews.signature(verification_id)

    def decide(self, verification_id: int, *, genuine: bool, learn: bool = False) -> Decision:
        """Close a case with a reviewer's decision, and `learn` its signature if that is genuine.

        Raises `ConflictError` if it was decided already, and `NotFoundError` if it is not waiting.
        """
        return self._reviews.decide(verification_id, genuine, learn)

    def drop_expired(self) -> None:
        """Erase the cases and signing links whose time is up, as opening the store does."""
        drop_expired(self.database, schema.cases)
        drop_expired(self.database, schema.links, RESULT_SECONDS)

    def delete(self, signer: str) -> None:
        """Remove the signer with their references, log, review cases and signing links."""
        self.enrolments.delete(signer)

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


def _signer(row: Row) -> Signer:
    return Signer(
        signer_id(row.name), row.kind, row.reference_count, moment(row.created), moment(row.updated)
    )
