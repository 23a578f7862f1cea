"""Least squares for the kernels that fit one recording to another."""

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph._support.compiling import kernel

_DAMPING = 1e-3


@kernel
def least_squares(rows: Points, wanted: Points, weights: Floats) -> Floats:
    """Real factors of the columns. Numba's own solver would import SciPy, which is slow."""
    size = rows.shape[1]
    system = np.zeros((size, size + 1))
    for k in range(len(rows)):
        for a in range(size):
            if rows[k, a] != 0:
                weighted = weights[k] * rows[k, a].conjugate()
                for b in range(a, size):
                    system[a, b] += (weighted * rows[k, b]).real
                system[a, size] += (weighted * wanted[k]).real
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
