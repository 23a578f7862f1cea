"""`paraph compare`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

import paraph
from paraph.cli.deciding import takes_policy
from paraph.cli.options import AllSignatures, AsJson, MethodName, Report
from paraph.cli.output import EXIT_NOT_ACCEPTED, describe, say_result, warn, write_report
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets
from paraph.limits import require_reference_count


@reads_signatures
@takes_policy
def compare(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The signature to check.")],
    references: Annotated[
        list[str],
        typer.Argument(metavar="REFERENCE", help="Genuine signatures; five is a good number."),
    ],
    hints: Hints,
    policy: "paraph.Policy",
    method: MethodName = "default",
    all_signatures: AllSignatures = False,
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

    Exits 0 if it is accepted, 1 if it is rejected or needs review, and 2 on an error.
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
        policy=policy,
        all_signatures=all_signatures,
    )
    for each in template.doubtful:
        warn(f"{each.source}: fits the other references badly, and is set aside")
    verdict = template.verify(signature)
    if report:
        write_report(template.explain(signature), query, report)
    say_result(asdict(verdict), describe(verdict), as_json)
    if not verdict.accepted:
        raise typer.Exit(EXIT_NOT_ACCEPTED)
