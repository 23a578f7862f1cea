"""`paraph compare`."""

from dataclasses import asdict
from typing import Annotated

import typer

import paraph
from paraph.cli.options import AsJson, MethodName
from paraph.cli.output import EXIT_REJECTED, describe, say, say_json


def compare(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The signature to check.")],
    references: Annotated[
        list[str],
        typer.Argument(metavar="REFERENCE", help="Genuine signatures; five is a good number."),
    ],
    method: MethodName = "default",
    as_json: AsJson = False,
) -> None:
    """Check a signature against genuine ones.

    Exits 0 if it is accepted, 1 if it is rejected and 2 on an error.
    """
    signature = paraph.read(query)
    template = paraph.enroll([paraph.read(path) for path in references], method=method)
    verdict = template.verify(signature)
    if as_json:
        say_json(asdict(verdict))
    else:
        say(describe(verdict))
    if not verdict.accepted:
        raise typer.Exit(EXIT_REJECTED)
