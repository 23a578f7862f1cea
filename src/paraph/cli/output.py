"""Printing: results to standard output, progress and errors to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paraph.cli.remedies import as_options

if TYPE_CHECKING:
    from paraph.verification import Verdict
    from paraph.verification.explanation import Explanation

EXIT_NOT_ACCEPTED = 1
EXIT_ERROR = 2

_MOST_WARNINGS = 20


def say(line: str = "") -> None:
    print(printable(line))


def warn(line: str) -> None:
    print(printable(as_options(line)), file=sys.stderr)


def warn_of(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_WARNINGS]:
        warn(line)
    if len(lines) > _MOST_WARNINGS:
        warn(f"And {len(lines) - _MOST_WARNINGS:,} more, which --json lists.")


def say_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False, default=datetime.isoformat))


def say_result(result: Any, in_words: str, as_json: bool) -> None:
    if as_json:
        say_json(result)
    else:
        say(in_words)
    sys.stdout.flush()


def write_report(explanation: "Explanation", title: str, path: Path) -> None:
    from paraph._support.files import write_text
    from paraph.reports.explanation import explanation_page

    write_text(explanation_page(explanation, title), path, private=True)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns that are never wrapped or cut, so that they survive a pipe."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def describe(verdict: "Verdict") -> str:
    place = f"; page {verdict.page} at {','.join(map(str, verdict.box))}" if verdict.box else ""
    return (
        f"{verdict.outcome}: {verdict.reason}{', and was seen before' * verdict.seen_before} "
        f"(score {verdict.score:.3f}, threshold {verdict.threshold:.3f}{place})"
    )


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A callback that draws a bar, or None if standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )


def printable(line: str) -> str:
    """File names can hold line breaks and terminal commands."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
