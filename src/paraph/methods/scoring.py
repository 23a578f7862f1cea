"""Turns evidence into a log10 likelihood ratio, for any number of references."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import ArgumentError

_Floats = NDArray[np.float64]

# Tables have an entry for each of these numbers of references.
COUNTS = (1, 2, 3, 5, 8, 16)
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
# Twice as likely from the signer as from a skilled forger.
THRESHOLD = 0.3


def trust(count: int) -> float:
    """How far a signer's own variation, seen in so many references, sets the scale for them."""
    return 0.7 * (count - 1) / (count + 1.5)


class Scorer(NamedTuple):
    """One signer's scoring rule for one set of channels."""

    weights: _Floats
    bias: float
    bound: float

    def score(self, evidence: _Floats) -> _Floats:
        # A matrix product would round differently for each size of batch.
        return bounded((evidence * self.weights).sum(axis=1) + self.bias, self.bound)


def bounded(raw: _Floats, bound: float) -> _Floats:
    """Claims no more than the training data can support, and keeps the order of scores."""
    return np.asarray(bound * np.tanh(raw / bound), np.float64)


class Calibration(NamedTuple):
    """Tables by [case, count], where a case is what can be compared. Scores precede the `bound`.

    `weights` has one for each term and then the bias. `handicaps` is by [the references' case,
    the shared case, count]. `thresholds` has the score that each of `RATES` of forgeries reach.
    """

    weights: _Floats
    handicaps: _Floats
    thresholds: _Floats
    bound: float

    @staticmethod
    def shapes(cases: int, terms: int) -> dict[str, tuple[int, ...]]:
        return {
            "weights": (cases, len(COUNTS), terms + 1),
            "handicaps": (cases, cases, len(COUNTS)),
            "thresholds": (cases, len(COUNTS), len(RATES)),
            "bound": (),
        }

    def scorer(self, offered: int, shared: int, count: int, usual: _Floats) -> Scorer:
        """`offered` is the references' case, and `usual` their evidence against each other."""
        mix, table = _mix(count), self.weights[shared]
        weights, biases = table[:, :-1], table[:, -1]
        biases = biases - (weights @ usual) * [trust(each) for each in COUNTS]
        biases -= self.handicaps[offered, shared]
        return Scorer(mix @ weights, float(mix @ biases), self.bound)

    def threshold(self, case: int, count: int, false_accept_rate: float) -> float:
        least = max(RATES[0], 10**-self.bound)
        if not least <= false_accept_rate <= RATES[-1]:
            raise ArgumentError(
                f"the training data support a false accept rate from {least:.2g} to {RATES[-1]}, "
                f"as a fraction, not {false_accept_rate!r}"
            )
        reached = _mix(count) @ self.thresholds[case]
        raw = np.interp([math.log(false_accept_rate)], np.log(RATES), reached)
        return float(bounded(raw, self.bound)[0])


def _mix(count: int) -> _Floats:
    """The share of each of `COUNTS` in serving this count."""
    place = np.interp(math.log(count), np.log(COUNTS), range(len(COUNTS)))
    return np.asarray(np.maximum(1 - np.abs(np.arange(len(COUNTS)) - place), 0), np.float64)
