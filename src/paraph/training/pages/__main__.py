"""Run as `python -m paraph.training.pages`. The model card has the whole command."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from paraph.scans.networks import FOLDER
from paraph.training.pages.jobs import STEPS, Job


def main(
    corpora: Annotated[
        list[Path], typer.Argument(exists=True, help="Signatures, by pen or scanned.")
    ],
    labelled: Annotated[list[Path], typer.Option(exists=True, help="Pages with COCO labels.")],
    cheques: Annotated[Path, typer.Option(exists=True, help="SSBI's sources.")],
    fonts: Annotated[Path, typer.Option(exists=True)] = Path("/usr/share/fonts"),
    output: Annotated[Path, typer.Option(exists=True, file_okay=False)] = FOLDER,
    seed: int = 0,
) -> None:
    """Train the finder and the lifter side by side, and write them into a folder."""
    job = Job(corpora, labelled, cheques, fonts, output, seed)
    with ProcessPoolExecutor(len(STEPS), get_context("spawn")) as pool:
        list(pool.map(job.run, STEPS, STEPS.values()))


if __name__ == "__main__":
    typer.run(main)
