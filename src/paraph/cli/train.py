"""`paraph train`."""

from pathlib import Path
from typing import Annotated

import typer

import paraph
from paraph.cli.options import AsJson, Seed
from paraph.cli.output import progress_bar, say, say_json, warn_of
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets
from paraph.errors import FileError


@reads_signatures
def train(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS", readable=False, help="Zips or folders, with skilled forgeries."
        ),
    ],
    hints: Hints,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.npz",
            help="Where to write the model. The default is model.npz, unless that exists.",
        ),
    ] = None,
    recalibrate: Annotated[
        bool,
        typer.Option(
            "--recalibrate", help="Adjust the shipped model's scores, instead of starting afresh."
        ),
    ] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Fit the default method on corpora, and write a model for --method to use."""
    from paraph.training.models import holds_scans

    target = output or Path("model.npz")
    check_targets(corpora, [target])
    if target.suffix.lower() != ".npz":
        raise FileError("a model's name must end in .npz", source=str(target))
    if output is None and target.exists():
        raise FileError("exists; to replace it, name it with --output", source=str(target))

    with progress_bar() as progress:
        read = [paraph.read_corpus(path, progress=progress, **hints) for path in corpora]
        unreadable = [f"{c.name}/{each.name}: {each.cause}" for c in read for each in c.unreadable]
        warn_of([f"Could not read {line}" for line in unreadable])
        kind = paraph.ScanModel if holds_scans(read) else paraph.PenModel
        start = kind.shipped() if recalibrate else None
        model = paraph.train(read, start=start, seed=seed, progress=progress)
    model.save(target)
    if as_json:
        say_json({"model": str(target), "fitted_on": model.fitted_on, "unreadable": unreadable})
    else:
        say(f"Wrote {target}, fitted on {', '.join(model.fitted_on)}. Use it with --method.")
