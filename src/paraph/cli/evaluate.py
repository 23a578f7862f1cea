"""`paraph evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

import paraph
from paraph.cli.deciding import takes_policy
from paraph.cli.options import (
    AsJson,
    CorpusPath,
    MethodName,
    Scheduler,
    Seed,
    Workers,
)
from paraph.cli.output import progress_bar, say, say_json, say_table, warn_of
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets


@reads_signatures
@takes_policy
def evaluate(
    corpus: CorpusPath,
    hints: Hints,
    policy: "paraph.Policy",
    method: MethodName = "default",
    protocol: Annotated[
        str, typer.Option(metavar="NAME", help="first-N or random-N, for N references.")
    ] = "first-5",
    seed: Seed = 0,
    scheduler: Scheduler = None,
    workers: Workers = None,
    scores: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write every trial's score.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write DET curves, histograms and worst writers."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a method's error rates on a corpus."""
    from paraph._support.files import write_text
    from paraph.reports import figures
    from paraph.reports.scores import scores_csv

    check_targets([corpus], [scores, report])
    with progress_bar() as progress:
        # Given a path, `evaluate` checks the method and protocol before the long read.
        source: paraph.Corpus | Path = corpus
        if hints:
            source = paraph.read_corpus(corpus, progress=progress, **hints)
        evaluation = paraph.evaluate(
            source,
            method=method,
            protocol=protocol,
            seed=seed,
            policy=policy,
            scheduler=scheduler,
            workers=workers,
            progress=progress,
        )

    warn_of(figures.left_out(evaluation))
    if as_json:
        say_json(evaluation.to_dict())
    else:
        say(figures.title(evaluation))
        say()
        say_table(figures.figure_table(evaluation))
        say()
        for line in figures.notes(evaluation):
            say(line)

    if scores is not None:
        write_text(scores_csv(evaluation), scores)
    if report is not None:
        from paraph.reports.evaluation import evaluation_page

        write_text(evaluation_page(evaluation), report)
