"""`paraph verify`."""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import paraph
from paraph.cli import options
from paraph.cli.deciding import takes_policy
from paraph.cli.output import (
    EXIT_ERROR,
    EXIT_NOT_ACCEPTED,
    describe,
    printable,
    say,
    say_json,
    warn,
    write_report,
)
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.remedies import as_options
from paraph.cli.storing import Opener, opens_store
from paraph.cli.targets import check_targets
from paraph.errors import ArgumentError, file_errors

if TYPE_CHECKING:
    from paraph.store.batch import BatchResult

_COLUMNS: tuple[str, ...] = (
    "line",
    "signer",
    "file",
    "outcome",
    "score",
    "threshold",
    "reason",
    "code",
)
_COLUMNS += ("document", "page", "box", "seen_before", "id")


@reads_signatures
@takes_policy
@opens_store
def verify(
    hints: Hints,
    policy: "paraph.Policy",
    signer: Annotated[
        str | None, typer.Argument(metavar="SIGNER", help="An enrolled signer.")
    ] = None,
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Signatures to check.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="MANIFEST.csv", help="Check its rows of signer,file.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="For a batch's results.")
    ] = None,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Your own id for what was signed, for the log.")
    ] = None,
    method: options.MethodName = "default",
    report: options.Report = None,
    scheduler: options.Scheduler = None,
    workers: options.Workers = None,
    *,
    opened: Opener,
    as_json: options.AsJson = False,
) -> None:
    """Check signatures against a signer in the store.

    Exits 0 if all are accepted, 1 if any is rejected or needs review, and 2 on an error.
    Nobody is locked out, and a signature that was seen before is marked so.
    Run a batch again to resume it.
    """
    if (signer or report or document) if batch else (not files or output or scheduler):
        raise ArgumentError(
            "give SIGNER FILE..., or --batch. Only --batch takes --output and --scheduler"
        )
    if report and len(files or ()) > 1:
        raise ArgumentError("a report explains one file")
    with opened(method=method) as store:
        check_targets([batch, *(files or ()), *store.files], [report, output], "an input")
        if batch:
            results = paraph.verify_batch(
                store, batch, scheduler=scheduler, workers=workers, policy=policy, **hints
            )
            raise typer.Exit(_stream(results, output, as_json))
        assert signer is not None
        queries = [paraph.read(file, **hints) for file in files or ()]
        if report:
            write_report(
                store.explain(signer, queries[0], policy=policy), str(queries[0].source), report
            )
        verdicts = [
            store.verify(signer, query, policy=policy, document=document, guarded=False)
            for query in queries
        ]

    if as_json:
        listed = [{"file": q.source, **asdict(v)} for q, v in zip(queries, verdicts, strict=True)]
        say_json(listed if len(listed) > 1 else listed[0])
    else:
        for query, verdict in zip(queries, verdicts, strict=True):
            say(f"{query.source}: " * (len(queries) > 1) + describe(verdict))
    if not all(verdict.accepted for verdict in verdicts):
        raise typer.Exit(EXIT_NOT_ACCEPTED)


def _stream(results: Iterable["BatchResult"], output: Path | None, as_json: bool) -> int:
    """Write each result as it comes, as CSV or as a line of JSON, and give the exit status."""
    from paraph._support.spreadsheets import as_cell

    counts, repeats = Counter[str](), 0
    # A manifest that cannot be read must not cost the results of an earlier run.
    first = list(islice(results := iter(results), 1))
    with (
        file_errors(str(output or "standard output")),
        output.open("w", encoding="utf-8", newline="")
        if output
        else nullcontext(sys.stdout) as stream,
    ):
        table = csv.writer(stream, lineterminator="\n")
        if not as_json:
            table.writerow(_COLUMNS)
        for each in chain(first, results):
            counts[each.outcome] += 1
            repeats += bool(each.verdict and each.verdict.seen_before)
            if as_json:
                print(json.dumps(_record(each)), file=stream)
            else:
                table.writerow(
                    as_cell(printable(c)) if isinstance(c, str) else c for c in _cells(each)
                )
            stream.flush()
    totals = {name: counts[name] for name in ("accepted", "review", "rejected", "error")}
    totals |= {k: v for k, v in (("unsigned", counts["unsigned"]), ("seen before", repeats)) if v}
    warn(", ".join(f"{name}: {count:,}" for name, count in totals.items()))
    if counts["error"]:
        return EXIT_ERROR
    return 0 if counts["accepted"] == counts.total() else EXIT_NOT_ACCEPTED


def _record(result: "BatchResult") -> dict[str, Any]:
    row = {
        name: getattr(result, name) for name in ("line", "signer", "file", "document", "outcome")
    }
    return row | (
        vars(result.verdict) if result.verdict else {"error": as_options(result.error or "")}
    )


def _cells(result: "BatchResult") -> list[object]:
    record = _record(result)
    record.setdefault("reason", record.get("error"))
    record["seen_before"] = "yes" if record.get("seen_before") else ""
    record["box"] = " ".join(map(str, record.get("box") or ()))
    return [record.get(name) for name in _COLUMNS]
