"""A distance under which the ways in which one signer varies count for less."""

import math
from collections.abc import Sequence

import numpy as np

from paraph._support.arrays import Singles
from paraph._support.compiling import short_kernel
from paraph._support.dense import dense
from paraph._support.vectors import LANES, add_square, lane_sum, load, splat


class OwnMetric:
    """Whitens the references' differences from each other. `shrinkage` pulls it back to plain."""

    def __init__(self, differences: Sequence[Singles], width: int, shrinkage: float) -> None:
        self._matrix, self._zeros = np.eye(width, dtype=np.float32), np.zeros(width, np.float32)
        if differences:
            rows = np.concatenate(differences)
            scatter = dense(rows.T.copy(), rows, self._zeros, -np.inf)
            scatter += np.float32(1e-6) * self._matrix
            relative = scatter * (width / scatter.trace())
            shrunk = (relative + shrinkage * self._matrix) / (1 + shrinkage)
            whitening = np.linalg.inv(np.linalg.cholesky(shrunk)).T
            self._matrix = np.ascontiguousarray(whitening, np.float32)

    def lengths(self, differences: Singles) -> Singles:
        return _lengths(differences, self._matrix, self._zeros)


@short_kernel
def _lengths(differences: Singles, matrix: Singles, zeros: Singles) -> Singles:
    scaled, lengths = (
        dense(differences, matrix, zeros, -np.inf),
        np.empty(len(differences), np.float32),
    )
    for row in range(len(scaled)):
        total = splat(np.float32(0))
        for column in range(0, len(zeros), LANES):
            total = add_square(total, load(scaled, row * len(zeros) + column))
        lengths[row] = math.sqrt(lane_sum(total))
    return lengths
