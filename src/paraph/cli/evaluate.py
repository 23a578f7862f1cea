"""`paraph evaluate`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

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
        str, typer.Option(metavar="NAME", help="first-N, random-N, confirmed-N or unconfirmed-N.")
    ] = "first-5",
    layout: Annotated[
        str | None,
        typer.Option(metavar="PATTERN", help="Of a corpus, as in {writer}/{real|fake}_*.png."),
    ] = None,
    comparisons: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows of references, a query and a label, to run."),
    ] = None,
    genuine_label: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Which of that list's labels means genuine.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Also give the difference from this method."),
    ] = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    workers: Workers = None,
    scores: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write every trial's score.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write charts and the worst writers."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a method's error rates on a corpus, or finding on pages with COCO labels."""
    from paraph._support.files import write_text
    from paraph.evaluation.coco import is_labelled_pages
    from paraph.evaluation.protocols import Protocol
    from paraph.methods.registry import find_method
    from paraph.reports import figures
    from paraph.reports.scores import scores_csv

    check_targets([corpus, comparisons], [scores, report])
    if not (layout or comparisons) and is_labelled_pages(corpus):
        if hints or scores or report or method != "default" or policy != paraph.Policy():
            raise paraph.ArgumentError(
                "labelled pages measure finding, which takes no method, policy or output file",
                source=str(corpus),
            )
        _evaluate_finding(corpus, scheduler, workers, as_json)
        return
    if (layout or protocol != "first-5") if comparisons else genuine_label:
        raise paraph.ArgumentError(
            "--comparisons replaces --layout and --protocol, and --genuine-label needs it"
        )
    methods = [find_method(each) for each in (method, against) if each]  # before the long read
    Protocol.parse(protocol)
    with progress_bar() as progress:
        options: dict[str, Any] = {"seed": seed, "policy": policy, "progress": progress}
        options |= {"scheduler": scheduler, "workers": workers}
        if comparisons:
            run = partial(
                paraph.evaluate_comparisons,
                corpus,
                comparisons,
                genuine_label=genuine_label,
                **hints,
            )
        else:
            read = paraph.read_corpus(corpus, layout=layout, progress=progress, **hints)
            run = partial(paraph.evaluate, read, protocol=protocol)
        evaluation, *others = (run(method=each, **options) for each in methods)
    apart = paraph.difference(evaluation, others[0]) if others else None

    warn_of(figures.left_out(evaluation))
    if as_json:
        say_json(evaluation.to_dict() | ({"difference": asdict(apart)} if apart else {}))
    else:
        say(figures.title(evaluation))
        say()
        say_table(figures.figure_table(evaluation))
        say()
        if apart:
            say_table(figures.difference_table(apart))
            say()
        for line in figures.notes(evaluation):
            say(line)

    if scores is not None:
        write_text(scores_csv(evaluation), scores)
    if report is not None:
        from paraph.reports.evaluation import evaluation_page

        write_text(evaluation_page(evaluation, apart), report)


def _evaluate_finding(
    pages: Path, scheduler: str | None, workers: int | None, as_json: bool
) -> None:
    from paraph.reports import figures

    with progress_bar() as progress:
        rates = paraph.evaluate_finding(
            pages, scheduler=scheduler, workers=workers, progress=progress
        )
    warn_of([f"Could not read {each.name}: {each.cause}" for each in rates.unreadable])
    if as_json:
        say_json(asdict(rates))
        return
    say(f"Finding signatures in {rates.corpus}, at an overlap of 0.5")
    say()
    say_table(figures.finding_table(rates))
    say()
    say(figures.FINDER_NOTE)
