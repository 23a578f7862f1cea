"""`paraph compare`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

import paraph
from paraph.cli.options import AsJson, FalseAcceptRate, MethodName, Report, ShapeOnly, Threshold
from paraph.cli.output import EXIT_REJECTED, describe, say_result, write_report
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets
from paraph.limits import require_reference_count


@reads_signatures
def compare(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The signature to check.")],
    references: Annotated[
        list[str],
        typer.Argument(metavar="REFERENCE", help="Genuine signatures; five is a good number."),
    ],
    hints: Hints,
    method: MethodName = "default",
    threshold: Threshold = None,
    false_accept_rate: FalseAcceptRate = None,
    shape_only: ShapeOnly = False,
    report: Report = None,
    forgeries: Annotated[
        list[str] | None,
        typer.Option("--forgery", metavar="FILE", help="A forgery to train against; repeatable."),
    ] = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--other", metavar="FILE", help="Someone else's signature, likewise."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a signature against genuine ones.

    Exits 0 if it is accepted, 1 if it is rejected and 2 on an error.
    """
    check_targets([query, *references], [report], "an input")

    def read(path: str) -> Any:
        return paraph.read(path, **hints)

    require_reference_count(len(references))
    signature = read(query)
    known = list(map(read, references))  # a bad file is refused before the methods load
    template = paraph.enroll(
        known,
        method=method,
        forgeries=map(read, forgeries or ()),
        others=map(read, others or ()),
        threshold=threshold,
        false_accept_rate=false_accept_rate,
        shape_only=shape_only,
    )
    verdict = template.verify(signature)
    if report:
        write_report(template.explain(signature), query, report)
    say_result(asdict(verdict), describe(verdict), as_json)
    if not verdict.accepted:
        raise typer.Exit(EXIT_REJECTED)
