"""Least squares for the kernels that fit one recording to another."""

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph._support.compiling import loosely_rounded

_DAMPING = 1e-3


@loosely_rounded
def least_squares(columns: Points, weights: Floats) -> Floats:
    """The real factors by which all but the last of the `columns` add up to that one.

    Numba's own solver would import SciPy, which is slow.
    """
    size, parts = len(columns) - 1, columns.view(np.float64)
    system, weighted = np.empty((size, size + 1)), np.empty(parts.shape[1])
    for a in range(size):
        for k in range(len(weights)):
            weighted[2 * k], weighted[2 * k + 1] = (
                weights[k] * parts[a, 2 * k],
                weights[k] * parts[a, 2 * k + 1],
            )
        for b in range(a, size + 1):
            total = 0.0
            for k in range(len(weighted)):
                total += weighted[k] * parts[b, k]
            system[a, b] = total
    for a in range(size):
        system[a, a] += _DAMPING * system[a, a] + 1e-30
    for a in range(size):
        for below in range(a + 1, size):
            factor = system[a, below] / system[a, a]
            for b in range(below, size + 1):
                system[below, b] -= factor * system[a, b]
    factors = np.zeros(size)
    for a in range(size - 1, -1, -1):
        for b in range(a + 1, size):
            system[a, size] -= system[a, b] * factors[b]
        factors[a] = system[a, size] / system[a, a]
    return factors
