"""The coarse outline of a signature, which heavy noise hardly changes. Stores hold these."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Mask, Points
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import length, or_absent, square, standardise
from paraph.ink.filters import filtered
from paraph.ink.timing import recorded_timeline
from paraph.signature import Trajectory

_PARTS, _BY_LENGTH, _BY_NUMBER = 20, 1, 2
# How far two fingerprints may differ, as a share of their size, at each pace.
_LIMITS = np.array([0.02, 0.015, 0.025])
# Handwriting is smooth, so its fourth difference is mostly noise. For white noise, the median of
# its square is this many times the variance.
_FOURTH_DIFFERENCE = np.array([1.0, -4, 6, -4, 1])
_NOISE_GAIN = 70 * math.log(2)
_NOISE_ALLOWANCE, _MOST_NOISE = 1.6, 0.02


class Fingerprint(NamedTuple):
    """`means` is [pace, part]: the mean place in parts of equal time, length or number of points.

    Each pace is centred and has length 1. `noise` is what jitter adds to the last one's square.
    """

    means: Points
    noise: float


class Fingerprints:
    def __init__(self, fingerprints: Iterable[Fingerprint]) -> None:
        self._means, self._noise = map(np.array, zip(*fingerprints, strict=True))

    def compare(self, query: Fingerprint) -> tuple[Mask, Points]:
        """Whether it is each one, shifted, scaled, turned or noised; and its correlation with each.

        The correlation's angle is the turn that lays the signature on the other.
        """
        return _compared(*query, self._means, self._noise)


@short_kernel
def _compared(means: Points, noise: float, others: Points, noises: Floats) -> tuple[Mask, Points]:
    same, correlations = np.zeros(len(others), np.bool_), np.empty(len(others), np.complex128)
    for n in range(len(others)):
        for pace, limit in enumerate(_LIMITS):
            correlation = 0j
            for part in range(_PARTS):
                correlation += means[pace, part].conjugate() * others[n, pace, part]
            allowed = _NOISE_ALLOWANCE * abs(noise - noises[n]) if pace == _BY_NUMBER else 0
            same[n] |= 1 - square(correlation) - allowed < limit**2
            if pace == _BY_LENGTH:
                correlations[n] = correlation
    return same, correlations


def fingerprint(signature: Trajectory) -> Fingerprint:
    means, roughness = _outline(
        signature.x, signature.y, or_absent(signature.t), signature.pen_down
    )
    roughness.sort()
    noise = _PARTS * float(roughness[len(roughness) // 2]) / _NOISE_GAIN
    return Fingerprint(means, min(noise, _MOST_NOISE))


@short_kernel
def _outline(x: Floats, y: Floats, t: Floats, down: Mask) -> tuple[Points, Floats]:
    """The means, and the square of each fourth difference as a share of the ink's own squares."""
    points, clock, _ = recorded_timeline(down, t)
    places, count = np.empty(len(points), np.complex128), 0
    for k, i in enumerate(points):
        if down[i]:
            places[count], clock[count], count = complex(x[i], y[i]), clock[k], count + 1
    places = places[:count]
    standardise(places, np.ones(count))
    differences = filtered(places, _FOURTH_DIFFERENCE)
    roughness = np.zeros(max(count - 4, 1))
    for k in range(count - 4):
        roughness[k] = square(differences[k + 2]) / count
    return _means(places, clock), roughness


@inlined
def _means(places: Points, clock: Floats) -> Points:
    paces = np.zeros((3, len(places)))
    for i in range(1, len(places)):
        paces[0, i], paces[2, i] = clock[i], i
        paces[1, i] = paces[1, i - 1] + length(places[i] - places[i - 1])

    means = np.zeros((3, _PARTS), np.complex128)
    for pace in range(3):
        scale = _PARTS / (paces[pace, -1] or 1.0)
        for i in range(1, len(places)):
            begin, end = paces[pace, i - 1] * scale, paces[pace, i] * scale
            for part in range(int(begin), min(math.ceil(end), _PARTS) if end > begin else 0):
                low, high = max(begin, part), min(end, part + 1)
                along = ((low + high) / 2 - begin) / (end - begin)
                place = places[i - 1] + along * (places[i] - places[i - 1])
                means[pace, part] += (high - low) * place
        standardise(means[pace], np.ones(_PARTS))
        for part in range(_PARTS):
            means[pace, part] *= _PARTS**-0.5
    return means
