"""Smoothing and differentiating evenly sampled signals."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats
from paraph._support.compiling import short_kernel
from paraph.ink.arithmetic import length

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


@short_kernel
def filtered(signal: NDArray[Number], weights: Floats) -> NDArray[Number]:
    """Convolve, holding the signal still beyond its ends."""
    reach, result = len(weights) // 2, np.zeros(len(signal), signal.dtype)
    padded = np.empty(len(signal) + 2 * reach, signal.dtype)
    for i in range(len(padded)):
        padded[i] = signal[min(max(i - reach, 0), len(signal) - 1)]
    # As reals, a weight multiplies each part of a complex number only once.
    parts, sums, width = padded.view(np.float64), result.view(np.float64), signal.itemsize // 8
    for k in range(len(weights)):
        weight, shifted = weights[k], parts[(2 * reach - k) * width :]
        for i in range(len(sums)):
            sums[i] += weight * shifted[i]
    return result


@short_kernel
def straying(signal: NDArray[Number], weights: Floats) -> float:
    """The mean distance of a signal from its moving average."""
    average, total = filtered(signal, weights), 0.0
    for i in range(len(signal)):
        total += length(signal[i] - average[i])
    return total / len(signal)
