"""Writes the log, which also holds the first answer to a request that may be retried."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from paraph.errors import ConflictError
from paraph.signature.scan import Box
from paraph.store.records import Caller, Event
from paraph.store.schema import cases, log
from paraph.store.sealing import Seal
from paraph.store.vault import Row, case_place
from paraph.verification import Policy, Verdict

CASE_SECONDS = 30 * 24 * 3600

_WRITE = log.insert().returning(log.c.id, sort_by_parameter_order=True)
_RETRIED = sa.select(log).where(
    log.c.signer == sa.bindparam("owner"), log.c.retry_key.in_(sa.bindparam("keys", expanding=True))
)


class Retry(NamedTuple):
    """A request's idempotency key, and what it asks."""

    key: bytes
    request: bytes


class Answer(NamedTuple):
    """A verdict, with all that the log says of it. `case` is the packed signature, for review."""

    verdict: Verdict
    model: str
    references: tuple[int, ...]
    policy: Policy
    digest: str
    case: bytes | None
    document: str | None = None
    retry: Retry | None = None


def asked(policy: Policy, packed: bytes, document: str | None) -> bytes:
    """A request as bytes. Stores hold digests of these, so the wording is part of their format."""
    terms = (
        f"Terms(threshold={policy.threshold!r}, false_accept_rate={policy.false_accept_rate!r}, "
    )
    terms += f"shape_only={policy.shape_only!r})"
    terms += "" if policy.reject_below is None else repr(policy.reject_below)
    terms += "" if document is None else f" for {document!r}"
    return terms.encode() + packed


def entries_under(
    connection: sa.Connection, row: Row, seal: Seal, keys: Iterable[bytes]
) -> list[Row]:
    """The entries that were logged under any of these idempotency keys."""
    return list(
        connection.execute(_RETRIED, {"owner": row.id, "keys": list(map(seal.digest, keys))})
    )


def first_entries(
    connection: sa.Connection, row: Row, seal: Seal, retries: Sequence[Retry]
) -> dict[Retry, Row]:
    """For those of the requests that were answered before."""
    by_key, entries = {seal.digest(retry.key): retry for retry in retries}, {}
    for first in entries_under(connection, row, seal, (retry.key for retry in retries)):
        retry = by_key[first.retry_key]
        if first.request != seal.digest(retry.request):
            raise ConflictError("this idempotency key was used for another request")
        entries[retry] = first
    return entries


def verdict_of(entry: Row) -> Verdict:
    return Verdict(
        entry.outcome,
        entry.code,
        entry.reason,
        entry.score,
        entry.threshold,
        tuple(filter(None, entry.channels.split(","))),
        entry.page,
        box_of(entry.box),
        entry.seen_before,
        entry.id,
    )


def record(
    connection: sa.Connection, row: Row, seal: Seal, caller: Caller, answers: Sequence[Answer]
) -> list[Verdict]:
    """Log verdicts, and queue those for review. They come back with their ids."""
    entries = [
        _common(row, seal, caller, each.references, each.retry) | _of_verification(each)
        for each in answers
    ]
    ids = connection.scalars(_WRITE, entries).all() if entries else []
    waiting = [
        {"id": number, "signer": row.id, "tenant": caller.tenant}
        | {"expires": time.time() + CASE_SECONDS, "sealed": seal.close(case, case_place(number))}
        for number, each in zip(ids, answers, strict=True)
        if (case := each.case) and each.verdict.outcome == "review"
    ]
    if waiting:
        connection.execute(cases.insert(), waiting)
    return [replace(each.verdict, id=number) for number, each in zip(ids, answers, strict=True)]


def note(
    connection: sa.Connection,
    caller: Caller,
    event: Event,
    reason: str,
    row: Row | None = None,
    *,
    references: Sequence[int] = (),
    sealed_retry: tuple[Seal, Retry] | tuple[None, None] = (None, None),
    **more: Any,
) -> None:
    """Log an event other than a verification."""
    entry = _common(row, sealed_retry[0], caller, references, sealed_retry[1])
    described = {"event": event, "reason": reason, "channels": "", "model": ""}
    connection.execute(log.insert(), entry | described | more)


def policy_text(policy: Policy) -> str:
    """The parts that were given, as JSON."""
    given = {k: v for k, v in vars(policy).items() if v is not None and v is not False}
    return json.dumps(given, default=float)


def numbers_of(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, text.split(","))) if text else ()


def box_of(text: str | None) -> Box | None:
    if text is None:
        return None
    left, top, right, bottom = numbers_of(text)
    return left, top, right, bottom


def _common(
    row: Row | None,
    seal: Seal | None,
    caller: Caller,
    references: Sequence[int],
    retry: Retry | None,
) -> dict[str, Any]:
    key, request = map(seal.digest, retry) if seal and retry else (None, None)
    return {
        "signer": row and row.id,
        "tenant": caller.tenant,
        "key_name": caller.key,
        "time": time.time(),
        "reference_ids": ",".join(map(str, references)),
        "retry_key": key,
        "request": request,
    }


def _of_verification(answer: Answer) -> dict[str, Any]:
    verdict = answer.verdict
    entry = {name: value for name, value in vars(verdict).items() if name not in ("id", "accepted")}
    return entry | {
        "channels": ",".join(verdict.channels),
        "box": verdict.box and ",".join(map(str, verdict.box)),
        "model": answer.model,
        "policy": policy_text(answer.policy),
        "digest": answer.digest,
        "document": answer.document,
    }
