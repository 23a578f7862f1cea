"""The options of every command that gives verdicts."""

from typing import Annotated

import typer

import paraph
from paraph.cli.groups import option_group


def _options(
    threshold: Annotated[
        float | None, typer.Option(metavar="SCORE", help="Accept from this score up.")
    ] = None,
    false_accept_rate: Annotated[
        float | None,
        typer.Option(metavar="FRACTION", help="Aim to accept this share of skilled forgeries."),
    ] = None,
    reject_below: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Reject under this score; above it, ask for review."),
    ] = None,
    shape_only: Annotated[
        bool,
        typer.Option("--shape-only", help="Ignore movement, to check a scan against a pen."),
    ] = False,
) -> None: ...


takes_policy = option_group("policy", _options, lambda **given: paraph.Policy(**given))
