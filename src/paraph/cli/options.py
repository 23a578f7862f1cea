"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

AllSignatures = Annotated[
    bool, typer.Option("--all", help="Take every signature in each picture as a reference.")
]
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
    str,
    typer.Option(
        "--method",
        metavar="NAME",
        help="default, dtw, kernel-fusion, hsmm, or a trained model's .npz file.",
    ),
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Replace an existing signer's references.")
]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write an explanation.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster of this scheduler.")
]
SignerId = Annotated[str, typer.Argument(metavar="SIGNER", help="The signer's id, such as a name.")]
StoreLocation = Annotated[
    str | None,
    typer.Option("--store", metavar="PATH_OR_URL", help="In place of PARAPH_STORE or the default."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Local processes; by default one a core.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Fixes every random choice.")]
