"""Options that several commands take."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
MethodName = Annotated[
    str, typer.Option("--method", metavar="NAME", help="The method: default or dtw.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Fixes every random choice.")]
