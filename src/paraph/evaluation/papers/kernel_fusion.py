"""Section 5 of Mottl, Lange, Sulimova and Yermakov, which gives their Table 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from paraph._support.arrays import Floats, Indices, Mask, Singles
from paraph._support.processes import spread
from paraph._support.threads import thread_map
from paraph.errors import CorpusError, require_whole
from paraph.evaluation.corpus import Corpus, Failure, Progress, Writer
from paraph.evaluation.papers.writers import usable_writers
from paraph.ink.channels import shared_channels
from paraph.limits import MAX_COUNTEREXAMPLES
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.kernel_fusion.fusion import fuse
from paraph.methods.kernel_fusion.metrics import METRICS, kernel_names, represent, squared_distances
from paraph.methods.kernel_fusion.radial import Radial

_PUBLISHED = (0.65, 1.01, 5.58, 7.50, 2.75, 2.50, 0.98, 1.41, 0.36, 0.76, 0.47, 1.01, 1.63, 0.29)
PAPER_ERROR_PERCENT = dict(zip([*METRICS, "fusion"], _PUBLISHED, strict=True))
PAPER_KEPT = dict(zip(METRICS, (5, 9, 0, 0, 0, 4, 2, 1, 4, 2, 1, 0, 12), strict=True))

_OF_EACH_KIND = 5


@dataclass(frozen=True)
class KernelFusionResult:
    """Wrong decisions in percent, for each kernel alone, `equal` weights, `fusion` and `selective`.

    Figures are over the random draws, except `first_five_error_percent`. `kept_for_writers` counts
    the writers for whom `fusion` kept each kernel.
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


def reproduce_kernel_fusion(
    corpus: Corpus,
    *,
    draws: int = 10,
    seed: int = 0,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> KernelFusionResult:
    """Run the experiment on `draws` random training sets, and on each writer's first five."""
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
    names, squared = _distances(writers, trained_on, scheduler, progress)

    outcomes = []
    # Here and in aligning, each task uses all of a machine's cores by threads.
    for outcome in spread(
        partial(_run, squared, trained_on), splits, scheduler=scheduler, workers=1
    ):
        outcomes.append(outcome)
        if progress:
            progress("Training", len(outcomes), len(splits))
    decisions = sum(len(genuine) + len(forged) for genuine, forged in splits[0].tests)
    first_five, *errors = (100 * wrong / decisions for wrong, _ in outcomes)

    def by_name(figures: Floats) -> dict[str, float]:
        return dict(zip([*names, "equal", "fusion", "selective"], figures.tolist(), strict=False))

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
        kept_for_writers=by_name(np.mean([kept for _, kept in outcomes[1:]], axis=0)),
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
    return names, squared


def _metric(rows: list[Any], columns: list[Any], name: str) -> list[NDArray[np.floating]]:
    return [squared_distances(name, each, columns) for each in (columns, rows)]


def _run(squared: Singles, trained_on: Indices, split: Split) -> tuple[Floats, Floats]:
    """Summed over writers: the errors of each way of training, and the kernels that fusion kept."""
    method, training = KernelFusion(), split.training.ravel()
    table = squared[:, :, trained_on.searchsorted(training)]
    among = np.ascontiguousarray(table[:, training], np.float64)
    train = partial(fuse, c=method.c)

    def one_writer(claimed: int) -> tuple[list[int], Mask]:
        genuine = np.isin(training, split.training[claimed, :_OF_EACH_KIND])
        radial = Radial.fit(among, genuine, has_forgeries=True)
        kernels = radial.kernels(among)
        queries = np.concatenate(split.tests[claimed])
        truth = np.arange(len(queries)) < len(split.tests[claimed][0])
        tested = radial.kernels(table[:, queries].astype(np.float64))

        ways = [(slice(index, index + 1), 0.0) for index in range(len(kernels))]
        ways += [(slice(None), selectivity) for selectivity in (0.0, 1.0, method.selectivity)]
        errors, rules = [], []
        for used, selectivity in ways:
            rules.append(rule := train(kernels[used], genuine, selectivity=selectivity))
            accepted = rule.decide(tested[used][rule.kept][:, :, rule.support]) >= 0
            errors.append(int(np.count_nonzero(accepted != truth)))
        return errors, rules[-2].weights > 0

    with threadpool_limits(1):  # the cores go to writers, not to each small product
        errors, kept = zip(*thread_map(one_writer, range(len(split.tests))), strict=True)
    return np.sum(errors, axis=0, dtype=np.float64), np.sum(kept, axis=0, dtype=np.float64)
