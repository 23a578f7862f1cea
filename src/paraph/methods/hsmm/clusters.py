"""K-means on one feature at a time, with the clusters numbered by rising value.

An experiment needs some 100,000 of these. On a line, Lloyd's algorithm is a few binary searches a
step, which is hundreds of times as fast as a general K-means.
"""

import numpy as np

from paraph._support.arrays import Floats, Indices
from paraph._support.compiling import kernel

CLUSTERS = 6
_MOST_STEPS = 300


class Codebook:
    """The clusters of `values`, which is [signature, frame, feature]."""

    def __init__(self, values: Floats, names: tuple[str, ...]) -> None:
        # Azimuth wraps, so it is measured from its mean, as far from the seam as can be.
        self._azimuth = names.index("azimuth") if "azimuth" in names else None
        if self._azimuth is not None:
            angles = values[..., self._azimuth]
            self._facing = np.arctan2(np.sin(angles).sum(), np.cos(angles).sum())
        rows = self._unwrapped(values).reshape(-1, len(names)).T.copy()
        rows.sort()
        self.borders = _borders(rows)

    def symbols(self, values: Floats) -> Indices:
        """The cluster of each value."""
        return _symbols(self._unwrapped(values), self.borders)

    def _unwrapped(self, values: Floats) -> Floats:
        values = values.copy()
        if self._azimuth is not None:
            turns = (values[..., self._azimuth] - self._facing) / (2 * np.pi)
            values[..., self._azimuth] = turns - turns.round()
        return values


@kernel
def _borders(rows: Floats) -> Floats:
    """The midpoints between neighbouring centres, for each row of sorted values."""
    count = rows.shape[1]
    borders = np.empty((len(rows), CLUSTERS - 1))
    sums, centres = np.zeros(count + 1), np.empty(CLUSTERS)
    for feature in range(len(rows)):
        row = rows[feature]
        for i in range(count):
            sums[i + 1] = sums[i] + row[i]
        # An even start, as quantiles would coincide where many values are equal.
        for k in range(CLUSTERS):
            centres[k] = row[0] + (row[-1] - row[0]) * (k + 0.5) / CLUSTERS
        for _ in range(_MOST_STEPS):
            for k in range(CLUSTERS - 1):
                borders[feature, k] = (centres[k] + centres[k + 1]) / 2
            start, moved = 0, False
            for k in range(CLUSTERS):
                end = count
                if k < CLUSTERS - 1:
                    end = int(np.searchsorted(row, borders[feature, k], side="right"))
                if end > start:
                    centre = (sums[end] - sums[start]) / (end - start)
                    moved |= centre != centres[k]
                    centres[k], start = centre, end
            if not moved:
                break
    return borders


@kernel
def _symbols(values: Floats, borders: Floats) -> Indices:
    symbols = np.zeros(values.shape, np.intp)
    for signature in range(values.shape[0]):
        for frame in range(values.shape[1]):
            for feature in range(values.shape[2]):
                for k in range(CLUSTERS - 1):
                    above = values[signature, frame, feature] > borders[feature, k]
                    symbols[signature, frame, feature] += above
    return symbols
