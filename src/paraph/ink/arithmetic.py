"""Sums for the kernels that work on points of the plane.

An array's own `sum`, `min` and the like would make Numba import SciPy at each start.
"""

import math

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph._support.compiling import inlined

# Stands for a channel that a signature lacks. Like the channels it is read-only, so that one
# compiled kernel takes both.
ABSENT = np.frombuffer(b"")


def or_absent(channel: Floats | None) -> Floats:
    return ABSENT if channel is None else channel


@inlined
def square(point: complex) -> float:
    return point.real * point.real + point.imag * point.imag


@inlined
def length(point: complex) -> float:
    """Several times as fast as `abs`, which guards against overflow."""
    return math.sqrt(square(point))


@inlined
def standardise(places: Points, weights: Floats) -> float:
    """Centre the places, and divide them by their root mean square radius, which is returned."""
    total, centre, spread = sum(weights) or 1.0, 0j, 0.0
    for i in range(len(places)):
        centre += weights[i] * places[i]
    centre *= 1 / total
    for i in range(len(places)):
        places[i] -= centre
        spread += weights[i] * square(places[i])
    radius = math.sqrt(spread / total) or 1.0
    for i in range(len(places)):
        places[i] *= 1 / radius
    return radius
