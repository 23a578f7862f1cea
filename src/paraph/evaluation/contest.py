"""The error rates of genuine signatures against one kind of forgery. They are percentages."""

from dataclasses import dataclass

import numpy as np

from paraph._support.arrays import Floats, Indices
from paraph.evaluation.protocols import Kind
from paraph.evaluation.rates import Ranking, equal_error_rate, least_cost, log_likelihood_ratio_cost
from paraph.evaluation.trials import Trial

_RESAMPLES = 1000


@dataclass(frozen=True)
class ErrorRates:
    """Genuine signatures against one kind of forgery.

    EERs are means over draws. Their intervals hold the central 95% of a bootstrap over writers,
    and are None for a single writer. The other rates are under the policy. False rejects are all
    genuine signatures that were not accepted: those sent to review, and those rejected outright.
    `cllr` is None unless the scores are likelihood ratios. `min_cllr` is what it would be under
    the best calibration of the same scores.
    """

    global_eer_percent: float
    global_eer_interval: tuple[float, float] | None
    per_writer_eer_percent: float
    per_writer_eer_interval: tuple[float, float] | None
    false_accept_percent: float
    false_reject_percent: float
    genuine_review_percent: float
    genuine_rejected_percent: float
    forged_review_percent: float
    cllr: float | None = None
    min_cllr: float | None = None


@dataclass(frozen=True)
class WriterRates:
    """One writer against one kind of forgery."""

    writer: str
    eer_percent: float
    false_accept_percent: float
    false_reject_percent: float

    @property
    def badness(self) -> tuple[float, float]:
        """Errors at the threshold count first. A writer may have those with an EER of 0."""
        return self.false_accept_percent + self.false_reject_percent, self.eer_percent


class Contest:
    """The genuine trials and those of one kind of forgery, as columns."""

    def __init__(self, trials: list[Trial], forgery: Kind) -> None:
        kept = [trial for trial in trials if trial.kind in ("genuine", forgery)]
        numbers = {name: n for n, name in enumerate(dict.fromkeys(t.writer for t in kept))}
        self._writer = np.array([numbers[trial.writer] for trial in kept])
        self._draw = np.array([trial.draw for trial in kept])
        self._score = np.array([trial.score for trial in kept])
        self._genuine = np.array([trial.kind == "genuine" for trial in kept])
        self._outcome = np.array([trial.outcome for trial in kept])
        self._wrong = np.array([trial.accepted for trial in kept]) != self._genuine

        # A writer whom nobody forged adds to the global figures, but has no EER of their own.
        self._own_eer = np.full(len(numbers), np.nan)
        by_writer = []
        for name, rows in zip(numbers, _groups(self._writer, np.arange(len(kept))), strict=True):
            if draws := self._sides_by_draw(rows):
                eer = 100 * np.mean([equal_error_rate(*self._scores(sides)) for sides in draws])
                self._own_eer[numbers[name]] = eer
                by_writer.append(WriterRates(name, float(eer), *self._decision_errors(rows)))
        self.by_writer = tuple(sorted(by_writer, key=lambda rates: rates.badness, reverse=True))

    def resampled_eers(self, seed: int) -> Floats:
        """Rows of the global and the per-writer EER: for all writers, then for each resample."""
        draws = [
            (Ranking(*self._scores(sides)), self._writer[sides[0]], self._writer[sides[1]])
            for sides in self._sides_by_draw(np.arange(len(self._score)))
        ]
        has_eer = ~np.isnan(self._own_eer)

        def figures(weights: Floats) -> tuple[float, float]:
            eers = [
                ranking.curve(weights[genuine], weights[forged]).equal_error_rate
                for ranking, genuine, forged in draws
                if weights[forged].any() and weights[genuine].any()
            ]
            own = np.average(self._own_eer[has_eer], weights=weights[has_eer])
            return 100 * sum(eers) / len(eers), float(own)

        writers, count = len(has_eer), _RESAMPLES * (has_eer.sum() > 1)
        resamples = np.random.default_rng(seed).multinomial(
            writers, np.full(writers, 1 / writers), count
        )
        usable = [times * 1.0 for times in resamples if times[has_eer].any()]
        return np.array(list(map(figures, [np.ones(writers), *usable])))

    def rates(self, seed: int, calibrated: bool) -> ErrorRates:
        rows = np.arange(len(self._score))
        overall, own = map(with_interval, self.resampled_eers(seed).T)
        cllr = log_likelihood_ratio_cost(*self._scores(self._sides(rows))) if calibrated else None
        genuine, forged = (self._outcome[side] for side in self._sides(rows))
        return ErrorRates(
            *overall,
            *own,
            *self._decision_errors(rows),
            genuine_review_percent=100 * float(np.mean(genuine == "review")),
            genuine_rejected_percent=100 * float(np.mean(genuine == "rejected")),
            forged_review_percent=100 * float(np.mean(forged == "review")),
            cllr=cllr,
            min_cllr=least_cost(*self._scores(self._sides(rows))),
        )

    def _sides_by_draw(self, rows: Indices) -> list[list[Indices]]:
        """The genuine and the forged rows of each draw that has both."""
        draws = (self._sides(group) for group in _groups(self._draw, rows))
        return [sides for sides in draws if all(map(len, sides))]

    def _sides(self, rows: Indices) -> list[Indices]:
        return [rows[self._genuine[rows]], rows[~self._genuine[rows]]]

    def _scores(self, sides: list[Indices]) -> list[Floats]:
        return [self._score[rows] for rows in sides]

    def _decision_errors(self, rows: Indices) -> tuple[float, float]:
        rejects, accepts = (100 * float(self._wrong[side].mean()) for side in self._sides(rows))
        return accepts, rejects


def with_interval(resampled: Floats) -> tuple[float, tuple[float, float] | None]:
    """The first figure, and the central 95% of the rest."""
    if len(resampled) == 1:
        return float(resampled[0]), None
    low, high = np.percentile(resampled[1:], [2.5, 97.5]).tolist()
    return float(resampled[0]), (low, high)


def _groups(keys: Indices, rows: Indices) -> list[Indices]:
    """The rows that share a key, for each key in rising order."""
    ordered = rows[keys[rows].argsort(kind="stable")]
    return np.split(ordered, np.flatnonzero(np.diff(keys[ordered])) + 1)
