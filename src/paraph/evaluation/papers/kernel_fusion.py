"""Section 5 of Mottl, Lange, Sulimova and Yermakov, which gives their Table 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from paraph._support.arrays import Floats, Indices, Mask, Singles
from paraph._support.files import PathLike
from paraph._support.processes import spread
from paraph._support.threads import thread_map
from paraph.errors import ArgumentError, CorpusError, require_whole
from paraph.evaluation.corpus import Corpus, Failure, Progress, Writer
from paraph.evaluation.papers import learned_distances
from paraph.evaluation.papers.writers import usable_writers
from paraph.ink.channels import shared_channels
from paraph.limits import MAX_COUNTEREXAMPLES
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.kernel_fusion.fusion import fuse
from paraph.methods.kernel_fusion.metrics import METRICS, kernel_names, represent, squared_distances
from paraph.methods.kernel_fusion.radial import Radial
from paraph.methods.kernel_fusion.tuning import with_bias, with_widths
from paraph.methods.learned.pen.matcher import PenModel
from paraph.methods.learned.scan.matcher import ScanModel

_PUBLISHED = (0.65, 1.01, 5.58, 7.50, 2.75, 2.50, 0.98, 1.41, 0.36, 0.76, 0.47, 1.01, 1.63, 0.29)
PAPER_ERROR_PERCENT = dict(zip([*METRICS, "fusion"], _PUBLISHED, strict=True))
PAPER_KEPT = dict(zip(METRICS, (5, 9, 0, 0, 0, 4, 2, 1, 4, 2, 1, 0, 12), strict=True))

_OF_EACH_KIND = 5


@dataclass(frozen=True)
class KernelFusionResult:
    """Wrong decisions in percent, for each kernel alone, `equal` weights, `fusion` and `selective`.

    Figures are over the random draws, except `first_five_error_percent`. `kept_for_writers` counts
    the writers for whom `fusion` kept each kernel. With `models` there are paraph's own rows
    too: `pen` and `scan` alone, and `learned` for all kernels together.
    """

    corpus: str
    draws: int
    seed: int
    fitted_on_corpus: bool
    writers: int
    training_signatures: int
    decisions: int
    error_percent: dict[str, float]
    error_sd_percent: dict[str, float]
    first_five_error_percent: dict[str, float]
    kept_for_writers: dict[str, float]
    paper_error_percent: dict[str, float]
    paper_kept_for_writers: dict[str, int]
    left_out: Sequence[Failure]


class Split(NamedTuple):
    """Signatures by their number in the corpus. All writers train on the same ones.

    `training` is [writer, genuine then forged]. Each writer has genuine and forged tests.
    """

    training: Indices
    tests: list[tuple[Indices, Indices]]


class _Row(NamedTuple):
    """One way of training: the kernels that take part, and how hard it chooses among them."""

    kernels: slice
    selectivity: float = 0.0


def reproduce_kernel_fusion(
    corpus: Corpus,
    *,
    draws: int = 10,
    seed: int = 0,
    models: tuple[PathLike, PathLike] | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> KernelFusionResult:
    """Run the experiment on `draws` random training sets, and on each writer's first five.

    `models` has the files of a pen model and a scan model, both trained without this corpus.
    """
    learned = (PenModel.load(models[0]), ScanModel.load(models[1])) if models else None
    if learned and corpus.name in learned[0].fitted_on + learned[1].fitted_on:
        raise ArgumentError(f"a model was fitted on {corpus.name}; train both without it")
    require_whole("draws", draws, least=1)
    require_whole("seed", seed)
    writers, left_out = usable_writers(corpus, _OF_EACH_KIND + 1, _OF_EACH_KIND + 1)
    if len(writers) > (most := MAX_COUNTEREXAMPLES // (2 * _OF_EACH_KIND)):
        raise CorpusError(f"is past this experiment's limit of {most} writers", source=corpus.name)
    splits = [
        split(writers, np.random.default_rng([seed, draw]), first_five=draw == 0)
        for draw in range(draws + 1)
    ]
    trained_on = np.unique([each.training for each in splits])
    names, squared = _distances(writers, trained_on, learned, scheduler, progress)

    rows, outcomes = _rows(names, learned is not None), []
    # Here and in aligning, each task uses all of a machine's cores by threads.
    for outcome in spread(
        partial(_run, squared, rows, trained_on), splits, scheduler=scheduler, workers=1
    ):
        outcomes.append(outcome)
        if progress:
            progress("Training", len(outcomes), len(splits))
    decisions = sum(len(genuine) + len(forged) for genuine, forged in splits[0].tests)
    first_five, *errors = (100 * wrong / decisions for wrong, _ in outcomes)

    def by_name(figures: Floats) -> dict[str, float]:
        return dict(zip(rows, figures.tolist(), strict=True))

    kept = np.mean([each for _, each in outcomes[1:]], axis=0).tolist()
    return KernelFusionResult(
        corpus=corpus.name,
        draws=int(draws),
        seed=int(seed),
        fitted_on_corpus=corpus.name in KernelFusion.fitted_on,
        writers=len(writers),
        training_signatures=splits[0].training.size,
        decisions=decisions,
        error_percent=by_name(np.mean(errors, axis=0)),
        error_sd_percent=by_name(np.std(errors, axis=0, ddof=int(draws > 1))),
        first_five_error_percent=by_name(first_five),
        kept_for_writers=dict(zip(names, kept, strict=True)),
        paper_error_percent=dict(PAPER_ERROR_PERCENT),
        paper_kept_for_writers=dict(PAPER_KEPT),
        left_out=left_out,
    )


def split(writers: Sequence[Writer], random: np.random.Generator, *, first_five: bool) -> Split:
    """The tests are a writer's other signatures, and an untrained one of each other writer."""
    counts = [len(kind) for writer in writers for kind in (writer.genuine, writer.forged)]
    groups = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])
    if not first_five:
        groups = [random.permutation(group) for group in groups]
    training = np.reshape([group[:_OF_EACH_KIND] for group in groups], (len(writers), -1))
    spare = [group[_OF_EACH_KIND:] for group in groups]
    genuine, skilled = spare[::2], spare[1::2]
    tests = []
    for claimed in range(len(writers)):
        strangers = [random.choice(own) for other, own in enumerate(genuine) if other != claimed]
        tests.append((genuine[claimed], np.array([*skilled[claimed], *strangers])))
    return Split(training, tests)


def _distances(
    writers: Sequence[Writer],
    trained_on: Indices,
    learned: tuple[PenModel, ScanModel] | None,
    scheduler: str | None,
    progress: Progress | None,
) -> tuple[list[str], Singles]:
    """Each pair once for all writers and draws, as [metric, signature, one of `trained_on`]."""
    signatures = [each for writer in writers for each in (*writer.genuine, *writer.forged)]
    channels = shared_channels(signatures)
    names = kernel_names(channels)
    represented = [represent(signature, channels) for signature in signatures]
    rest = np.delete(np.arange(len(signatures)), trained_on)
    columns, rows = ([represented[index] for index in group] for group in (trained_on, rest))
    squared = np.empty((len(names), len(signatures), len(columns)), np.float32)
    tables = spread(partial(_metric, rows, columns), names, scheduler=scheduler, workers=1)
    for index, table in enumerate(tables):
        squared[index, trained_on], squared[index, rest] = table
        if progress:
            progress("Aligning", index + 1, len(names))
    if learned:
        pen = learned_distances.pen_distances(learned[0], signatures, trained_on)
        scan = learned_distances.scan_distances(learned[1], signatures, trained_on, squared[-1])
        squared = np.concatenate([squared, [pen, scan]], dtype=np.float32)
    return names, squared


def _metric(rows: list[Any], columns: list[Any], name: str) -> list[NDArray[np.floating]]:
    return [squared_distances(name, each, columns) for each in (columns, rows)]


def _rows(papers: Sequence[str], has_learned: bool) -> dict[str, _Row]:
    """The table's rows. The learned kernels follow those of the paper."""
    count, selective = len(papers), KernelFusion().selectivity
    rows = {name: _Row(slice(n, n + 1)) for n, name in enumerate(papers)}
    for name, selectivity in (("equal", 0.0), ("fusion", 1.0), ("selective", selective)):
        rows[name] = _Row(slice(count), selectivity)
    if has_learned:
        rows |= {
            name: _Row(slice(n, n + 1)) for n, name in enumerate(learned_distances.NAMES, count)
        }
        rows["learned"] = _Row(slice(None), selective)
    return rows


def _run(
    squared: Singles, rows: dict[str, _Row], trained_on: Indices, split: Split
) -> tuple[Floats, Floats]:
    """Summed over writers: the errors in each row, and the kernels that fusion kept."""
    method, training = KernelFusion(), split.training.ravel()
    table = squared[:, :, trained_on.searchsorted(training)]
    among = np.ascontiguousarray(table[:, training], np.float64)
    train = partial(fuse, c=method.c)

    def one_writer(claimed: int) -> tuple[list[int], Mask]:
        genuine = np.isin(training, split.training[claimed, :_OF_EACH_KIND])
        radial = Radial.fit(among, genuine, has_forgeries=True)
        radial = with_widths(radial, among, genuine, method.c)
        kernels = radial.kernels(among)
        queries = np.concatenate(split.tests[claimed])
        truth = np.arange(len(queries)) < len(split.tests[claimed][0])
        tested = radial.kernels(table[:, queries].astype(np.float64))

        errors, rules = [], {}
        for name, (used, selectivity) in rows.items():
            # Heights average 1, whichever kernels take part.
            scale = 1 / radial.heights[used].mean()
            rule = train(scaled := scale * kernels[used], genuine, selectivity=selectivity)
            rule = rules[name] = with_bias(rule, scaled, genuine, _OF_EACH_KIND)
            accepted = rule.decide(scale * tested[used][rule.kept][:, :, rule.support]) >= 0
            errors.append(int(np.count_nonzero(accepted != truth)))
        return errors, rules["fusion"].weights > 0

    with threadpool_limits(1):  # the cores go to writers, not to each small product
        errors, kept = zip(*thread_map(one_writer, range(len(split.tests))), strict=True)
    return np.sum(errors, axis=0, dtype=np.float64), np.sum(kept, axis=0, dtype=np.float64)
