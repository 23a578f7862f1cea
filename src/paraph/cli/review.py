"""`paraph review`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from paraph.cli.options import AsJson
from paraph.cli.output import say_json, say_result, say_table, warn, write_report
from paraph.cli.storing import Opener, opens_store
from paraph.cli.targets import check_targets

review = typer.Typer(
    no_args_is_help=True, help="See and decide the signatures that wait for review."
)

CaseId = Annotated[
    int, typer.Argument(metavar="ID", min=0, help="The verdict's id, as `list` gives.")
]


@review.command("list")
@opens_store
def list_cases(
    opened: Opener,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N")] = 100,
    as_json: AsJson = False,
) -> None:
    """List the queue, oldest first."""
    with opened() as store:
        found = store.cases(limit=limit)
    if as_json:
        say_json([{"id": each.id, **asdict(each)} for each in found])
        return
    rows = [
        (
            str(e.id),
            f"{e.time:%Y-%m-%d %H:%M}",
            str(e.signer),
            e.document or "",
            f"{e.score:.2f}",
            str(e.code),
        )
        for e in (each.verification for each in found)
    ]
    say_table([("Id", "Time (UTC)", "Signer", "Document", "Score", "Cause"), *rows])


@review.command()
@opens_store
def show(
    case: CaseId,
    report: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the report.")],
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Write a report that shows a case's signature beside the references."""
    with opened() as store:
        check_targets(store.files, [report], "the store")
        entry = store.case(case).verification
        policy: dict[str, Any] = entry.policy or {}
        why = store.explain(str(entry.signer), store.questioned(case), **policy)
    write_report(why, f"Case {case}", report)
    say_result(asdict(entry), f"Wrote {report}.", as_json)


@review.command()
@opens_store
def decide(
    case: CaseId,
    finding: Annotated[Literal["genuine", "forged"], typer.Argument(metavar="genuine|forged")],
    opened: Opener,
    learn: Annotated[
        bool, typer.Option("--learn", help="Add a genuine signature to the references.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Close a case."""
    with opened() as store:
        decision = store.decide(case, genuine=finding == "genuine", learn=learn)
    if decision.not_learned:
        warn(f"The signature was not learned: {decision.not_learned}.")
    say_result(asdict(decision), f"Case {case} is closed as {finding}.", as_json)
