"""The log of verifications, which also holds the first answer to a request that may be retried."""

import time
from typing import NamedTuple

import sqlalchemy as sa

from paraph.errors import ConflictError
from paraph.methods import Verdict
from paraph.store.records import LogEntry, moment
from paraph.store.schema import log
from paraph.store.sealing import Seal
from paraph.store.vault import Row

_WRITE = log.insert()
_RETRIED = sa.select(log).where(
    log.c.signer == sa.bindparam("owner"), log.c.retry_key == sa.bindparam("key")
)


class Retry(NamedTuple):
    """A request's idempotency key, and what it asks."""

    key: bytes
    request: bytes


def first_answer(
    connection: sa.Connection, row: Row, seal: Seal, retry: Retry | None
) -> Verdict | None:
    if retry is None:
        return None
    first = connection.execute(_RETRIED, {"owner": row.id, "key": seal.digest(retry.key)}).first()
    if first is None:
        return None
    if first.request != seal.digest(retry.request):
        raise ConflictError("this idempotency key was used for another request")
    channels = tuple(filter(None, first.channels.split(",")))
    return Verdict(first.accepted, first.score, first.threshold, first.reason, channels)


def record(
    connection: sa.Connection,
    row: Row,
    seal: Seal,
    verdict: Verdict,
    model: str,
    retry: Retry | None,
) -> None:
    key, request = map(seal.digest, retry) if retry else (None, None)
    entry = vars(verdict) | {"channels": ",".join(verdict.channels), "model": model}
    entry |= {"signer": row.id, "time": time.time(), "retry_key": key, "request": request}
    connection.execute(_WRITE, entry)


def entries(connection: sa.Connection, row: Row, before: int | None, limit: int) -> list[LogEntry]:
    latest = sa.select(log).where(log.c.signer == row.id).order_by(log.c.id.desc()).limit(limit)
    found = connection.execute(latest if before is None else latest.where(log.c.id < before))
    return [
        LogEntry(e.id, moment(e.time), e.accepted, e.score, e.threshold, e.reason, e.model)
        for e in found
    ]
