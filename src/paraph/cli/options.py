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
Device = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="What captured all the files, which lets absolute size and pressure count.",
    ),
]
FalseAcceptRate = Annotated[
    float | None,
    typer.Option(metavar="FRACTION", help="Aim to accept this share of skilled forgeries."),
]
MethodName = Annotated[
    str,
    typer.Option(
        "--method",
        metavar="NAME",
        help="default, dtw, kernel-fusion, hsmm, or a trained model's .npz file.",
    ),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Fixes every random choice.")]
Threshold = Annotated[
    float | None, typer.Option(metavar="SCORE", help="Accept from this score up.")
]
