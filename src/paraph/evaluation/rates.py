"""Error rates from genuine and forged scores.

Higher scores are more genuine, and a score equal to the threshold is accepted. Rates are
fractions. The equal error rate (EER) is where the false accept and false reject rates cross, with
straight lines between the points that thresholds can reach.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression
from scipy.special import xlogy

from paraph._support.arrays import Floats, Indices
from paraph.errors import ArgumentError


class Curve(NamedTuple):
    """Both rates at each distinct score, rising, and then at infinity."""

    thresholds: Floats
    false_accept: Floats
    false_reject: Floats

    @property
    def equal_error_rate(self) -> float:
        return self._at_crossing(self.false_reject)

    @property
    def equal_error_threshold(self) -> float:
        return self._at_crossing(np.minimum(self.thresholds, self.thresholds[-2]))

    def _at_crossing(self, values: Floats) -> float:
        return float(np.interp(0, self.false_reject - self.false_accept, values))


class Ranking:
    """Scores sorted once, to give curves under any weighting of the trials."""

    def __init__(self, genuine: ArrayLike, forged: ArrayLike) -> None:
        sides = [np.asarray(scores, np.float64) for scores in (genuine, forged)]
        if any(side.ndim != 1 or not side.size or not np.isfinite(side).all() for side in sides):
            raise ArgumentError("error rates need a list of finite scores of each kind")
        distinct, ranks = np.unique(np.concatenate(sides), return_inverse=True)
        self._thresholds = np.append(distinct, np.inf)
        self._genuine, self._forged = np.split(ranks + 1, [len(sides[0])])

    def curve(self, genuine: Floats | None = None, forged: Floats | None = None) -> Curve:
        """`genuine` and `forged` weigh the trials of that kind."""
        return Curve(
            self._thresholds,
            1 - self._share_below(self._forged, forged),
            self._share_below(self._genuine, genuine),
        )

    def _share_below(self, ranks: Indices, weights: Floats | None) -> Floats:
        below = np.bincount(ranks, weights, len(self._thresholds)).cumsum()
        return np.asarray(below / below[-1], np.float64)


def error_curve(genuine: ArrayLike, forged: ArrayLike) -> Curve:
    return Ranking(genuine, forged).curve()


def log_likelihood_ratio_cost(genuine: ArrayLike, forged: ArrayLike) -> float:
    """Cllr (Brümmer and du Preez, 2006) of log10 likelihood ratios: 0 is perfect, 1 is useless.

    >>> log_likelihood_ratio_cost([0, 0], [0])
    1.0
    """
    own, foreign = (np.asarray(scores, np.float64) * np.log2(10) for scores in (genuine, forged))
    return float(np.logaddexp2(0, -own).mean() + np.logaddexp2(0, foreign).mean()) / 2


def best_calibration(
    genuine: ArrayLike, forged: ArrayLike
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each distinct score, its share of each kind, and its chance of being genuine at even odds.

    The chance comes from isotonic regression, which keeps the order of the scores.
    """
    scores, false_accept, false_reject = error_curve(genuine, forged)
    own, foreign = np.diff(false_reject), -np.diff(false_accept)
    return (
        scores[:-1],
        own,
        foreign,
        isotonic_regression(own / (own + foreign), weights=own + foreign).x,
    )


def least_cost(genuine: ArrayLike, forged: ArrayLike) -> float:
    """The minimum Cllr: what the scores would cost under the best calibration of their order.

    >>> least_cost([9, 8], [7, 6])
    0.0
    """
    _, own, foreign, chance = best_calibration(genuine, forged)
    return abs(float((xlogy(own, chance) + xlogy(foreign, 1 - chance)).sum() / np.log(4)))


def equal_error_rate(genuine: ArrayLike, forged: ArrayLike) -> float:
    """The EER, as a fraction.

    >>> equal_error_rate([2, 4, 5, 6], [0, 1, 1, 3])
    0.25
    """
    return error_curve(genuine, forged).equal_error_rate
