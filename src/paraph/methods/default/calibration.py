"""Weighs evidence into a log10 likelihood ratio, for any channels and number of references."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import ArgumentError
from paraph.ink.channels import Channels
from paraph.methods.default.evidence import TERMS

_Floats = NDArray[np.float64]

# Tables have an entry for each of these cases and numbers of references.
CASES = [Channels._make(case) for case in product(*[(False, True)] * 3, (None, "same"))]
COUNTS = (1, 2, 3, 5, 8, 16)
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
# Twice as likely from the signer as from a skilled forger.
THRESHOLD = 0.3


def case_of(channels: Channels) -> int:
    return CASES.index(channels._replace(device="same" if channels.device else None))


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
    """Tables by [case, count]. Scores in them are before the `bound`.

    `weights` has one for each term and then the bias. `handicaps` is by [the references' case,
    the shared case, count]. `thresholds` has the score that each of `RATES` of forgeries reach.
    """

    weights: _Floats
    handicaps: _Floats
    thresholds: _Floats
    bound: float

    @staticmethod
    def shapes() -> dict[str, tuple[int, ...]]:
        cases, counts = len(CASES), len(COUNTS)
        return {
            "weights": (cases, counts, len(TERMS) + 1),
            "handicaps": (cases, cases, counts),
            "thresholds": (cases, counts, len(RATES)),
            "bound": (),
        }

    def scorer(self, offered: Channels, shared: Channels, count: int, usual: _Floats) -> Scorer:
        """`offered` is what the references hold, and `usual` their evidence against each other."""
        mix, table = _mix(count), self.weights[case_of(shared)]
        weights, biases = table[:, :-1], table[:, -1]
        biases = biases - (weights @ usual) * [trust(each) for each in COUNTS]
        biases -= self.handicaps[case_of(offered), case_of(shared)]
        return Scorer(mix @ weights, float(mix @ biases), self.bound)

    def threshold(self, channels: Channels, count: int, false_accept_rate: float) -> float:
        least = max(RATES[0], 10**-self.bound)
        if not least <= false_accept_rate <= RATES[-1]:
            raise ArgumentError(
                f"the training data support a false accept rate from {least:.2g} to {RATES[-1]}, "
                f"as a fraction, not {false_accept_rate!r}"
            )
        reached = _mix(count) @ self.thresholds[case_of(channels)]
        raw = np.interp([math.log(false_accept_rate)], np.log(RATES), reached)
        return float(bounded(raw, self.bound)[0])


def _mix(count: int) -> _Floats:
    """The share of each of `COUNTS` in serving this count."""
    place = np.interp(math.log(count), np.log(COUNTS), range(len(COUNTS)))
    return np.asarray(np.maximum(1 - np.abs(np.arange(len(COUNTS)) - place), 0), np.float64)
