"""`paraph reproduce`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import paraph
from paraph.cli.options import AsJson, CorpusPath, Scheduler, Seed
from paraph.cli.output import progress_bar, say, say_json, say_table, warn_of


def reproduce(
    paper: Annotated[
        Literal["kernel-fusion", "hsmm"],
        typer.Argument(metavar="PAPER", case_sensitive=False, help="kernel-fusion or hsmm."),
    ],
    corpus: CorpusPath,
    draws: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1000,
            metavar="N",
            help="Training sets for kernel-fusion (10), or cross-validations for hsmm (50).",
        ),
    ] = None,
    models: Annotated[
        tuple[Path, Path] | None,
        typer.Option(
            metavar="PEN SCAN",
            help="For kernel-fusion: add the learned distances, from two models trained without "
            "this corpus.",
        ),
    ] = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Rerun a paper's experiment, and print its tables beside the published ones.

    Both papers used SVC2004 Task 2.
    """
    from paraph.evaluation import papers
    from paraph.reports.figures import FITTED_NOTE
    from paraph.reports.papers import hsmm_tables, kernel_fusion_tables

    if models and paper == "hsmm":
        raise paraph.ArgumentError("--models is for kernel-fusion only")
    result: papers.HsmmResult | papers.KernelFusionResult
    with progress_bar() as progress:
        read = paraph.read_corpus(corpus, progress=progress)
        if paper == "hsmm":
            count = {"repeats": draws} if draws else {}
            result = papers.reproduce_hsmm(
                read, seed=seed, scheduler=scheduler, progress=progress, **count
            )
            tables = hsmm_tables(result)
        else:
            count = {"draws": draws} if draws else {}
            result = papers.reproduce_kernel_fusion(
                read,
                seed=seed,
                models=models,
                scheduler=scheduler,
                progress=progress,
                **count,
            )
            tables = kernel_fusion_tables(result)

    warn_of([f"Left out {each.name}: {each.cause}" for each in result.left_out])
    if as_json:
        say_json(asdict(result))
        return
    for title, rows in tables.items():
        say(title)
        say()
        say_table(rows)
        say()
    if result.fitted_on_corpus:
        say(FITTED_NOTE)
