"""The coarse outline of a signature, which heavy noise hardly changes. Stores hold these."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Mask, Points
from paraph._support.compiling import kernel
from paraph.ink.timing import as_recorded
from paraph.signature import Trajectory

_PARTS, _BY_LENGTH = 20, 1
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
        means, noise = query
        correlations = np.vecdot(means, self._means)
        unlike = 1 - np.abs(correlations) ** 2
        unlike[:, -1] -= _NOISE_ALLOWANCE * np.abs(noise - self._noise)
        return np.asarray((unlike < _LIMITS**2).any(axis=1)), correlations[:, _BY_LENGTH]


def fingerprint(signature: Trajectory) -> Fingerprint:
    points, clock, _ = as_recorded(signature)
    down = signature.pen_down[points]
    places = signature.places[points[down]]
    places -= places.sum() / len(places)
    roughness = np.sort(np.abs(np.convolve(places, _FOURTH_DIFFERENCE, "valid")))
    variance = roughness[len(roughness) // 2] ** 2 / _NOISE_GAIN
    noise = min(_PARTS * variance / np.vdot(places, places).real, _MOST_NOISE)
    return Fingerprint(_means(places, clock[down]), noise)


@kernel
def _means(places: Points, clock: Floats) -> Points:
    paces = np.zeros((3, len(places)))
    for i in range(1, len(places)):
        paces[0, i], paces[2, i] = clock[i], i
        paces[1, i] = paces[1, i - 1] + abs(places[i] - places[i - 1])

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
        centre, norm = 0j, 0.0
        for part in range(_PARTS):
            centre += means[pace, part] / _PARTS
        for part in range(_PARTS):
            means[pace, part] -= centre
            norm += abs(means[pace, part]) ** 2
        for part in range(_PARTS if norm else 0):
            means[pace, part] /= math.sqrt(norm)
    return means
