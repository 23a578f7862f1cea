"""Section 3 of Lin and Liao, which gives their Tables 1 and 2."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.processes import spread
from paraph.errors import require_whole
from paraph.evaluation.corpus import Corpus, Failure, Progress, Writer
from paraph.evaluation.papers.writers import usable_writers
from paraph.evaluation.rates import equal_error_rate
from paraph.ink.channels import Channels, shared_channels
from paraph.methods.hsmm import Hsmm
from paraph.methods.hsmm.frames import PAPER_FEATURES
from paraph.methods.hsmm.model import SignerModel, weighted_sum

FOLDS = 5
# The published mean and SD of the EER, in training and then in test.
_TABLE_1 = {
    "velocity": ((7.38, 4.75), (18.83, 11.66)),
    "acceleration": ((9.25, 4.8), (23.88, 12.35)),
    "azimuth": ((10.03, 6.78), (18.15, 12.33)),
    "altitude": ((15.45, 8.23), (26.8, 14.09)),
    "pressure": ((9.95, 8.33), (19.03, 14.14)),
}
# Weights in the order of `PAPER_FEATURES`, and the published mean and SD in test.
_TABLE_2 = {
    (0.75, 0, 0.25, 0, 0): (15.93, 10.99),
    (0.6, 0, 0.4, 0, 0): (16.0, 11.09),
    (0.5, 0, 0.5, 0, 0): (16.03, 11.07),
    (0.7, 0, 0.2, 0, 0.1): (16.3, 11.44),
    (0.6, 0, 0.3, 0, 0.1): (16.28, 11.39),
    (0.5, 0, 0.3, 0, 0.2): (16.35, 11.52),
    (0.5, 0.05, 0.3, 0.05, 0.1): (17.7, 9.43),
    (0.2, 0.2, 0.2, 0.2, 0.2): (17.93, 9.48),
}


@dataclass(frozen=True)
class Figure:
    """An EER in percent: its mean over writers, and its standard deviation between them."""

    mean: float
    sd: float


@dataclass(frozen=True)
class Row:
    """One setting. `weights` is None for the improved one, and a paper's figure may be too."""

    weights: dict[str, float] | None
    training: Figure
    test: Figure
    paper_training: Figure | None = None
    paper_test: Figure | None = None


@dataclass(frozen=True)
class HsmmResult:
    """`test_eer_percent` has the mean for each feature, the `best_weighting` and `improved`.

    Rows that need a channel which the corpus lacks are absent.
    """

    corpus: str
    repeats: int
    seed: int
    fitted_on_corpus: bool
    writers: int
    test_eer_percent: dict[str, float]
    features: dict[str, Row]
    weightings: list[Row]
    improved: Row
    left_out: Sequence[Failure]


def reproduce_hsmm(
    corpus: Corpus,
    *,
    repeats: int = 50,
    seed: int = 0,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> HsmmResult:
    """Run `repeats` five-fold cross-validations over each writer's genuine signatures."""
    require_whole("repeats", repeats, least=1)
    require_whole("seed", seed)
    writers, left_out = usable_writers(corpus, FOLDS, 1)
    channels = shared_channels(s for writer in writers for s in (*writer.genuine, *writer.forged))
    work, eers = partial(_validate, channels, repeats, seed), []
    for found in spread(work, list(enumerate(writers)), scheduler=scheduler):
        eers.append(found)
        if progress:
            progress("Validating", len(eers), len(writers))

    def figures(key: object) -> tuple[Figure, Figure]:
        training, test = (
            Figure(float(own.mean()), float(own.std(ddof=int(len(own) > 1))))
            for own in np.transpose([writer[key] for writer in eers])
        )
        return training, test

    features = {
        name: Row({name: 1.0}, *figures(name), Figure(*training), Figure(*test))
        for name, (training, test) in _TABLE_1.items()
        if name in eers[0]
    }
    weightings = [
        Row(dict(zip(PAPER_FEATURES, weights, strict=True)), *figures(weights), None, Figure(*test))
        for weights, test in _TABLE_2.items()
        if weights in eers[0]
    ]
    improved = Row(None, *figures("improved"))
    means = {name: row.test.mean for name, row in features.items()}
    if weightings:
        means["best_weighting"] = min(row.test.mean for row in weightings)
    return HsmmResult(
        corpus=corpus.name,
        repeats=int(repeats),
        seed=int(seed),
        fitted_on_corpus=corpus.name in Hsmm.fitted_on,
        writers=len(writers),
        test_eer_percent=means | {"improved": improved.test.mean},
        features=features,
        weightings=weightings,
        improved=improved,
        left_out=left_out,
    )


def _validate(
    channels: Channels, repeats: int, seed: int, numbered: tuple[int, Writer]
) -> dict[object, Floats]:
    """Each setting's training and test EER in percent. A repeat pools its five folds' scores."""
    writer, random = numbered[1], np.random.default_rng([seed, numbered[0]])
    signatures, genuine = [*writer.genuine, *writer.forged], len(writer.genuine)
    paper, improved = Hsmm.paper(dict.fromkeys(PAPER_FEATURES, 1.0)), Hsmm()
    plain, rich = (setting.observe(signatures, channels) for setting in (paper, improved))
    weightings = {
        weights: [weights[PAPER_FEATURES.index(name)] for name in plain.names]
        for weights in _TABLE_2
        if all(name in plain.names for name, w in zip(PAPER_FEATURES, weights, strict=True) if w)
    }

    eers = defaultdict(list)
    for _ in range(repeats):
        # These run over the folds, and in each over the signatures.
        by_feature, best, roles = [], [], []
        for held_out in np.array_split(random.permutation(genuine), FOLDS):
            training = np.delete(np.arange(genuine), held_out)
            by_feature.append(SignerModel(paper, plain.take(training)).chain_scores(plain))
            best.append(SignerModel(improved, rich.take(training)).scores(rich))
            roles.append(role := np.full(len(signatures), "forged", "U8"))
            role[training], role[held_out] = "training", "test"

        logs, role = np.hstack(by_feature), np.concatenate(roles)
        scores: dict[object, Floats] = dict(zip(plain.names, logs, strict=True))
        scores |= {key: weighted_sum(logs, weights) for key, weights in weightings.items()}
        scores["improved"] = np.concatenate(best)
        forged, sides = role == "forged", (role == "training", role == "test")
        for key, own in scores.items():
            eers[key].append([equal_error_rate(own[side], own[forged]) for side in sides])
    return {key: 100 * np.mean(found, axis=0) for key, found in eers.items()}
