"""`paraph log`."""

import sys
from datetime import datetime
from itertools import chain, islice
from typing import Annotated

import typer

from paraph.cli.storing import Opener, opens_store

_Text = Annotated[str | None, typer.Option(metavar="TEXT", help="Only entries that have this one.")]
_Date = Annotated[
    datetime | None,
    typer.Option(metavar="DATE", parser=datetime.fromisoformat, help="Such as 2027-01-31, in UTC."),
]


@opens_store
def log(
    opened: Opener,
    signer: _Text = None,
    event: _Text = None,
    outcome: _Text = None,
    document: _Text = None,
    key: _Text = None,
    since: _Date = None,
    until: _Date = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Print the log of verifications, enrolments, removals and decisions as CSV, latest first."""
    from paraph.store.audit import as_csv, as_json_lines

    with opened() as store:
        entries = store.all_events(
            signer=signer,
            event=event,
            outcome=outcome,
            document=document,
            key=key,
            since=since,
            until=until,
        )
        first = list(islice(entries, 1))  # an error must come before the heading
        sys.stdout.writelines((as_json_lines if as_json else as_csv)(chain(first, entries)))
