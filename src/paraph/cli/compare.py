"""`paraph compare`."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

import paraph
from paraph.cli.options import AsJson, Device, FalseAcceptRate, MethodName, Threshold
from paraph.cli.output import EXIT_REJECTED, describe, say, say_json


def compare(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The signature to check.")],
    references: Annotated[
        list[str],
        typer.Argument(metavar="REFERENCE", help="Genuine signatures; five is a good number."),
    ],
    method: MethodName = "default",
    threshold: Threshold = None,
    false_accept_rate: FalseAcceptRate = None,
    device: Device = None,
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
    read = partial(paraph.read, device=device)
    signature = read(query)
    template = paraph.enroll(
        map(read, references),
        method=method,
        forgeries=map(read, forgeries or ()),
        others=map(read, others or ()),
        threshold=threshold,
        false_accept_rate=false_accept_rate,
    )
    verdict = template.verify(signature)
    if as_json:
        say_json(asdict(verdict))
    else:
        say(describe(verdict))
    if not verdict.accepted:
        raise typer.Exit(EXIT_REJECTED)
