"""Turns evidence into a log10 likelihood ratio, for any number of references."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import ArgumentError
from paraph.methods.learned.matcher import Evidence
from paraph.methods.learned.model_file import ModelFile

# The least share of a score that caution and leniency leave, so that scores keep their order.
_LEAST_KEPT = 0.03
# Leniency only spares a signature from being rejected outright, so it lifts none above this.
_LENIENT_UP_TO = -0.8


class Scorer(NamedTuple):
    """One signer's scoring rule for one set of channels. `caution` applies to every query."""

    weights: Floats
    bias: float
    bound: float
    caution: float

    def score(self, evidence: Evidence) -> float:
        raw, caution = self._raw(evidence.values), self.caution + evidence.caution + evidence.drift
        return bounded(weakened(raw, caution, evidence.leniency), self.bound)

    def contributions(
        self, evidence: Evidence, typical: Floats, aspects: Sequence[str | None]
    ) -> tuple[float, dict[str, float]]:
        """The score of `typical` values, and what each aspect adds on the way to the evidence's."""
        values = evidence.values
        typical = np.where([aspect is None for aspect in aspects], values, typical)
        start = self.score(evidence._replace(values=typical, drift=0))
        way = self._raw(values) - self._raw(typical)
        # The bound shrinks every part alike, by its mean slope over the way.
        slope = (self.score(evidence) - start) / way if way else 1 - (start / self.bound) ** 2
        added: dict[str, float] = defaultdict(float)
        for aspect, part in zip(aspects, (values - typical) * self.weights, strict=True):
            if aspect is not None:
                added[aspect] += float(part) * slope
        return start, dict(added)

    def _raw(self, values: Floats) -> float:
        return math.fsum((values * self.weights).tolist()) + self.bias


def weakened(raw: float, caution: float, leniency: float) -> float:
    """Each takes a score towards 0 and never past it, as it is no sign of the opposite."""
    if raw > 0:
        return max(raw - caution, _LEAST_KEPT * raw)
    below = min(raw - _LENIENT_UP_TO, 0)
    return raw + min(leniency, -below * (1 - _LEAST_KEPT))


def bounded(raw: float, bound: float) -> float:
    """Claims no more than the training data can support, and keeps the order of scores."""
    return bound * math.tanh(raw / bound)


class Calibration(NamedTuple):
    """Tables by [case, count], where a case is what can be compared. Scores precede the `bound`.

    `weights` has one for each term and then the bias. `handicaps` is by [the references' case,
    the shared case, count]. `cautions` is what every score for the signer loses, so that few
    forgeries pass, and it also loses `caution_for_plain` for each unit of plainness past
    `plain_from`. `thresholds` has the score that each of the `rates` of forgeries reach.
    `counts` are the numbers of references that have an entry, and `trust` says for each how far a
    signer's own variation sets the scale for them. `threshold` and `reject_below` are the defaults.
    """

    weights: Floats
    handicaps: Floats
    cautions: Floats
    thresholds: Floats
    bound: float
    counts: Floats
    trust: Floats
    rates: Floats
    threshold: float
    reject_below: float
    caution_for_plain: float = 0.0
    plain_from: float = 0.0

    @staticmethod
    def read(file: ModelFile, cases: int, terms: Sequence[str]) -> "Calibration":
        """The weights are put in the order of `terms`. One that the file lacks has none."""
        counts, rates, named = file.rising("counts"), file.rising("rates"), file.words("terms")
        table = file.numbers("weights", (cases, len(counts), len(named) + 1))
        weights = np.zeros((cases, len(counts), len(terms) + 1))
        weights[:, :, [*file.places("terms", terms), -1]] = table
        return Calibration(
            weights,
            file.numbers("handicaps", (cases, cases, len(counts))),
            file.numbers("cautions", (cases, len(counts))),
            file.numbers("thresholds", (cases, len(counts), len(rates))),
            file.positive("bound"),
            counts,
            file.numbers("trust", counts.shape),
            rates,
            file.numbers("threshold"),
            file.numbers("reject_below"),
            file.numbers("caution_for_plain"),
            file.numbers("plain_from"),
        )

    def scorer(self, offered: int, count: int, evidence: Evidence) -> Scorer:
        """`offered` is the references' case. The evidence's own values do not count here."""
        baseline, shared = evidence.baseline, evidence.case
        mix, table = self._mix(count), self.weights[shared]
        weights, biases = table[:, :-1], table[:, -1]
        biases = biases - (weights @ baseline) * self.trust - self.handicaps[offered, shared]
        caution = float(mix @ self.cautions[shared] + self.caution_for(evidence.plainness))
        return Scorer(mix @ weights, float(mix @ biases), self.bound, caution)

    def caution_for(self, plainness: float | Floats) -> Floats:
        return np.asarray(self.caution_for_plain * np.maximum(plainness - self.plain_from, 0))

    def threshold_for(self, case: int, count: int, false_accept_rate: float) -> float:
        least, most = max(self.rates[0], 10**-self.bound), self.rates[-1]
        if not least <= false_accept_rate <= most:
            raise ArgumentError(
                f"the training data support a false accept rate from {least:.2g} to {most:g}, "
                f"as a fraction, not {false_accept_rate!r}"
            )
        reached = self._mix(count) @ self.thresholds[case]
        raw = np.interp(math.log(false_accept_rate), np.log(self.rates), reached)
        return bounded(float(raw), self.bound)

    def _mix(self, count: int) -> Floats:
        """The share of each of the `counts` in serving this count."""
        columns = np.arange(len(self.counts))
        place = np.interp(math.log(count), np.log(self.counts), columns)
        return np.asarray(np.maximum(1 - np.abs(columns - place), 0), np.float64)
