"""Smoothing and differentiating evenly sampled signals."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats
from paraph._support.compiling import kernel

Number = TypeVar("Number", np.float64, np.complex128)


def gaussian(deviation: float) -> Floats:
    """Weights that sum to 1, for a deviation in samples."""
    reach = math.ceil(3 * deviation)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return np.asarray(bell / bell.sum(), np.float64)


# This takes out the tablet's rounding, which derivatives would amplify.
SMOOTHING = gaussian(1.2)
DIFFERENCE = np.array([0.5, 0, -0.5])
VELOCITY = np.convolve(SMOOTHING, DIFFERENCE)


@kernel
def filtered(signal: NDArray[Number], weights: Floats) -> NDArray[Number]:
    """Convolve, holding the signal still beyond its ends."""
    reach, result = len(weights) // 2, np.zeros(len(signal), signal.dtype)
    padded = np.empty(len(signal) + 2 * reach, signal.dtype)
    for i in range(len(padded)):
        padded[i] = signal[min(max(i - reach, 0), len(signal) - 1)]
    for k in range(len(weights)):
        weight, shifted = weights[k], padded[2 * reach - k :]
        for i in range(len(signal)):
            result[i] += weight * shifted[i]
    return result
