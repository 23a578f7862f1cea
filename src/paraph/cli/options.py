"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
CorpusPath = Annotated[
    Path,
    typer.Argument(
        metavar="CORPUS",
        readable=False,  # paraph's own error is one line
        help="A zip or folder: a public corpus, or WRITER/genuine/* and WRITER/forged/*.",
    ),
]
MethodName = Annotated[
    str, typer.Option("--method", metavar="NAME", help="default, dtw, kernel-fusion or hsmm.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Fixes every random choice.")]
