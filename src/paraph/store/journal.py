"""The log of verifications, which also holds the first answer to a request that may be retried."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from paraph.errors import ConflictError
from paraph.signature.scan import Box
from paraph.store.records import LogEntry, moment
from paraph.store.schema import log
from paraph.store.sealing import Seal
from paraph.store.vault import Row
from paraph.verification import Policy, Verdict

_WRITE = log.insert()
_RETRIED = sa.select(log).where(
    log.c.signer == sa.bindparam("owner"), log.c.retry_key.in_(sa.bindparam("keys", expanding=True))
)


class Retry(NamedTuple):
    """A request's idempotency key, and what it asks."""

    key: bytes
    request: bytes


def asked(policy: Policy, packed: bytes) -> bytes:
    """A request as bytes. Stores hold digests of these, so the wording is part of their format."""
    terms = (
        f"Terms(threshold={policy.threshold!r}, false_accept_rate={policy.false_accept_rate!r}, "
    )
    terms += f"shape_only={policy.shape_only!r})"
    terms += "" if policy.reject_below is None else repr(policy.reject_below)
    return terms.encode() + packed


def first_answers(
    connection: sa.Connection, row: Row, seal: Seal, retries: Sequence[Retry]
) -> dict[Retry, Verdict]:
    """For those of the requests that were answered before."""
    by_key, answers = {seal.digest(retry.key): retry for retry in retries}, {}
    for first in connection.execute(_RETRIED, {"owner": row.id, "keys": list(by_key)}):
        retry = by_key[first.retry_key]
        if first.request != seal.digest(retry.request):
            raise ConflictError("this idempotency key was used for another request")
        channels = tuple(filter(None, first.channels.split(",")))
        answers[retry] = Verdict(
            first.outcome,
            first.code,
            first.reason,
            first.score,
            first.threshold,
            channels,
            first.page,
            _box(first.box),
            first.seen_before,
        )
    return answers


def record(
    connection: sa.Connection,
    row: Row,
    seal: Seal,
    answers: Sequence[tuple[Verdict, str, Retry | None]],
) -> None:
    """Log verdicts, each with the model that gave it."""
    entries = []
    for verdict, model, retry in answers:
        key, request = map(seal.digest, retry) if retry else (None, None)
        entry = vars(verdict) | {"channels": ",".join(verdict.channels), "model": model}
        entry["box"] = verdict.box and ",".join(map(str, verdict.box))
        del entry["accepted"]
        entries.append(
            entry | {"signer": row.id, "time": time.time(), "retry_key": key, "request": request}
        )
    if entries:
        connection.execute(_WRITE, entries)


def entries(connection: sa.Connection, row: Row, before: int | None, limit: int) -> list[LogEntry]:
    latest = sa.select(log).where(log.c.signer == row.id).order_by(log.c.id.desc()).limit(limit)
    found = connection.execute(latest if before is None else latest.where(log.c.id < before))
    return [
        LogEntry(
            e.id,
            moment(e.time),
            e.outcome == "accepted",
            e.outcome,
            e.code,
            e.score,
            e.threshold,
            e.reason,
            e.model,
            e.page,
            _box(e.box),
            e.seen_before,
        )
        for e in found
    ]


def _box(text: str | None) -> Box | None:
    if text is None:
        return None
    left, top, right, bottom = map(int, text.split(","))
    return left, top, right, bottom
