"""`paraph evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

import paraph
from paraph.cli.options import AsJson, CorpusPath, MethodName, Seed
from paraph.cli.output import progress_bar, say, say_json, say_table, warn_of
from paraph.errors import FileError, file_errors


def evaluate(
    corpus: CorpusPath,
    method: MethodName = "default",
    protocol: Annotated[
        str, typer.Option(metavar="NAME", help="first-N or random-N, for N references.")
    ] = "first-5",
    seed: Seed = 0,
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
    from paraph.formats.files import write_text
    from paraph.reports import figures
    from paraph.reports.scores import scores_csv

    _check_outputs(corpus, [path for path in (scores, report) if path is not None])
    with progress_bar() as progress:
        evaluation = paraph.evaluate(
            corpus, method=method, protocol=protocol, seed=seed, progress=progress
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
        from paraph.reports.page import evaluation_page

        write_text(evaluation_page(evaluation), report)


def _check_outputs(corpus: Path, outputs: list[Path]) -> None:
    """Refuse now what would fail, or destroy something, after a long run."""
    taken = {corpus.resolve(): "the corpus"}
    for output in outputs:
        with file_errors(str(output)):
            target = output.resolve()
            if target in taken:
                raise FileError(f"would overwrite {taken[target]}")
            if target.is_dir():
                raise FileError("is a folder; expected the name of a file")
            if not target.parent.is_dir():
                raise FileError("its folder does not exist")
            taken[target] = "the other output"
