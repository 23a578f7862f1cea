"""Reads the log: filtered, a page at a time, or whole as CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import get_args

import sqlalchemy as sa

from paraph._support.spreadsheets import as_cell
from paraph.errors import ArgumentError, require_whole
from paraph.store.journal import box_of, numbers_of
from paraph.store.records import (
    Event,
    LogEntry,
    moment,
    require_document,
    require_id,
    seconds,
    signer_id,
)
from paraph.store.schema import log, signers
from paraph.store.vault import Row, Vault
from paraph.verification.verdict import OUTCOMES, Outcome

_PAGE = 1000
_decisions = log.alias("decisions")
ENTRIES = (
    sa.select(log, signers.c.name, _decisions.c.genuine.label("decided"))
    .outerjoin(signers, signers.c.id == log.c.signer)
    .outerjoin(_decisions, _decisions.c.verification == log.c.id)
)


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Which entries of the log are wanted. `since` is included, and `until` is not."""

    signer: str | None = None
    event: Event | None = None
    outcome: Outcome | None = None
    document: str | None = None
    key: str | None = None
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        require_document(self.document)
        if self.key is not None:
            require_id(self.key, "a key's name")
        for name, known in (("event", get_args(Event)), ("outcome", OUTCOMES)):
            if getattr(self, name) not in (None, *known):
                raise ArgumentError(f"the {name} must be one of {', '.join(known)}")


def page(vault: Vault, wanted: Filter, before: int | None, limit: int) -> list[LogEntry]:
    """The latest first."""
    require_whole("limit", limit, least=1)
    equal = {"event": wanted.event, "outcome": wanted.outcome}
    equal_texts = {"document": wanted.document, "key_name": wanted.key}
    rules = [log.c[name] == value for name, value in (equal | equal_texts).items() if value]
    if wanted.since is not None:
        rules.append(log.c.time >= seconds(wanted.since))
    if wanted.until is not None:
        rules.append(log.c.time < seconds(wanted.until))
    if before is not None:
        rules.append(log.c.id < before)
    with vault.database.reading() as connection:
        if wanted.signer is None:
            rules.append(log.c.tenant == vault.caller.tenant)
        else:
            rules.append(log.c.signer == vault.row(connection, wanted.signer).id)
        found = connection.execute(ENTRIES.where(*rules).order_by(log.c.id.desc()).limit(limit))
        return list(map(entry_of, found))


def everything(vault: Vault, wanted: Filter) -> Iterator[LogEntry]:
    before = None
    while entries := page(vault, wanted, before, _PAGE):
        yield from entries
        before = entries[-1].id


def entry_of(row: Row) -> LogEntry:
    """From a row of `ENTRIES`."""
    return LogEntry(
        id=row.id,
        time=moment(row.time),
        event=row.event,
        signer=row.name and signer_id(row.name),
        key=row.key_name,
        document=row.document,
        references=numbers_of(row.reference_ids),
        reason=row.reason,
        accepted=row.outcome == "accepted" if row.outcome else None,
        outcome=row.outcome or None,
        code=row.code or None,
        score=row.score,
        threshold=row.threshold,
        model=row.model or None,
        policy=row.policy and json.loads(row.policy),
        digest=row.digest,
        page=row.page,
        box=box_of(row.box),
        seen_before=row.seen_before,
        verification=row.verification,
        genuine=row.decided if row.genuine is None else row.genuine,
    )


def as_json_lines(entries: Iterable[LogEntry]) -> Iterator[str]:
    return (json.dumps(vars(each), default=datetime.isoformat) + "\n" for each in entries)


def as_csv(entries: Iterable[LogEntry]) -> Iterator[str]:
    yield _line(each.name for each in fields(LogEntry))
    yield from (_line(map(_cell, vars(each).values())) for each in entries)


def _cell(value: object) -> object:
    match value:
        case datetime():
            return value.isoformat()
        case tuple():
            return " ".join(map(str, value))
        case dict() | bool():
            return json.dumps(value)
        case str():
            return as_cell(value)
    return value


def _line(cells: Iterable[object]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerow(cells)
    return text.getvalue()
