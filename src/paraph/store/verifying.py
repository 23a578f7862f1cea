"""Judges a signature against a stored signer, under the guards, and logs the verdict."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from paraph.errors import EnrolmentError, UnknownSignerError
from paraph.signature import Signature
from paraph.signature.digests import digest
from paraph.store import journal, lockout
from paraph.store.enrolments import Enrolments
from paraph.store.history import History, record_for
from paraph.store.packing import as_kept, pack, query_bytes
from paraph.store.records import require_document, signer_id
from paraph.store.templates import Built, Templates
from paraph.store.vault import Row, Vault
from paraph.verification import Policy, Verdict
from paraph.verification.fingerprints import Record
from paraph.verification.guards import REPLAY


class Request(NamedTuple):
    """`retry_key` is the idempotency key, behind a word for who chose it."""

    signer: str
    query: Signature
    policy: Policy
    document: str | None = None
    retry_key: bytes | None = None
    guarded: bool = True


class Reply(NamedTuple):
    verdict: Verdict
    is_repeat: bool = False


class Judged(NamedTuple):
    """All that is slow to work out, so that it is done outside the lock."""

    answer: journal.Answer
    record: Record | None
    signature: Signature | None


def judged(built: Built, query: Signature, policy: Policy) -> Judged:
    verdict, signature = judgement = built.template.judge(query)
    case = pack(as_kept(signature)) if verdict.outcome == "review" else None
    answer = journal.Answer(verdict, built.model, built.references, policy, digest(query), case)
    return Judged(answer, record_for(built.template, judgement), signature)


def given_key(idempotency_key: str | None) -> bytes | None:
    if idempotency_key is None:
        return None
    return b"given " + str(idempotency_key).encode(errors="replace")


class Verifier:
    def __init__(
        self, vault: Vault, templates: Templates, enrolments: Enrolments, learn_above: float
    ) -> None:
        self._vault, self._templates = vault, templates
        self._enrolments, self._learn_above = enrolments, learn_above

    def verify(self, request: Request) -> Reply:
        signer, query, policy, document, retry_key, guarded = request
        require_document(document)
        retry = None
        if retry_key is not None:
            retry = journal.Retry(retry_key, journal.asked(policy, query_bytes(query), document))
        while True:  # judging runs outside the lock, and again if the signer has changed
            with self._vault.database.reading() as connection:
                row = self._vault.row(connection, signer)
                if first := self._first_reply(connection, row, retry):
                    return first
                if guarded:
                    lockout.require_unlocked(row)
                built = self.template(connection, row, policy)
            answer, record, signature = judged(built, query, policy)
            with self._vault.database.writing() as connection:
                row = self._vault.row(connection, signer, lock=True)
                if row.revision != built.revision:
                    continue
                if first := self._first_reply(connection, row, retry):
                    return first
                seal = self._vault.seal_of(row)
                verdict = History(connection, row, seal).note(answer.verdict, record)
                if guarded:
                    verdict = _guarded(connection, row, verdict, built)
                answer = answer._replace(verdict=verdict, document=document, retry=retry)
                (verdict,) = journal.record(connection, row, seal, self._vault.caller, [answer])
            self._enrolments.keep_tracings(signer, built)
            if signature and guarded and verdict.accepted and verdict.score >= self._learn_above:
                with suppress(EnrolmentError, UnknownSignerError):  # the verdict stands without it
                    self._enrolments.learn(signer, signature, "accepted", beside=built.references)
            return Reply(verdict)

    def template(self, connection: sa.Connection, row: Row, policy: Policy) -> Built:
        load = partial(self._vault.enrolment, connection, signer_id(row.name))
        return self._templates.get(row.revision, policy, load)

    def _first_reply(
        self, connection: sa.Connection, row: Row, retry: journal.Retry | None
    ) -> Reply | None:
        if retry is None:
            return None
        first = journal.first_entries(connection, row, self._vault.seal_of(row), [retry])
        return Reply(journal.verdict_of(first[retry]), is_repeat=True) if first else None


def _guarded(connection: sa.Connection, row: Row, verdict: Verdict, built: Built) -> Verdict:
    lockout.require_unlocked(row)
    if verdict.seen_before:
        verdict = replace(verdict, **REPLAY._asdict(), score=built.template.lowest_score)
    if verdict.code != "too_simple":  # a dot can never pass, so it is no guess
        lockout.count_attempt(connection, row, accepted=verdict.accepted)
    return verdict
