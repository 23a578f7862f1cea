"""Interpolation for kernels. SciPy has it, but importing SciPy would slow every command."""

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats
from paraph._support.compiling import short_kernel
from paraph.ink.filters import Number


@short_kernel
def linear(at: Floats, times: Floats, values: NDArray[Number]) -> NDArray[Number]:
    """As `numpy.interp`, for rising times `at`."""
    line, k = np.empty(len(at), values.dtype), 0
    for i in range(len(at)):
        while k + 1 < len(times) and times[k + 1] <= at[i]:
            k += 1
        line[i] = values[k]
        if k + 1 < len(times) and times[k] < at[i]:
            line[i] += (values[k + 1] - values[k]) * (
                (at[i] - times[k]) / (times[k + 1] - times[k])
            )
    return line


@short_kernel
def monotone_cubic(at: Floats, times: Floats, values: Floats, least_gap: float) -> Floats:
    """The curve at the rising times `at`, through those points that are over `least_gap` apart.

    It is PCHIP, which does not overshoot a pause. Slopes follow Fritsch and Butland (1984), and at
    either end the nearest chord.
    """
    t, v, count = np.empty(len(times)), np.empty(len(times)), 0
    for k in range(len(times)):
        if count == 0 or times[k] - t[count - 1] > least_gap:
            t[count], v[count] = times[k], values[k]
            count += 1

    slopes = np.zeros(count)
    for k in range(count if count > 1 else 0):
        left, right = max(k - 1, 0), min(k, count - 2)
        before, after = t[left + 1] - t[left], t[right + 1] - t[right]
        into, out_of = (v[left + 1] - v[left]) / before, (v[right + 1] - v[right]) / after
        if into * out_of > 0:
            first, second = 2 * after + before, after + 2 * before
            slopes[k] = (first + second) / (first / into + second / out_of)

    curve, k = np.empty(len(at)), 0
    for i in range(len(at)):
        while k + 1 < count and t[k + 1] <= at[i]:
            k += 1
        bend = 0.0
        if k + 1 < count:
            width = t[k + 1] - t[k]
            u = (at[i] - t[k]) / width
            bend = u * u * (3 - 2 * u) * (v[k + 1] - v[k])
            bend += width * u * (1 - u) * ((1 - u) * slopes[k] - u * slopes[k + 1])
        curve[i] = v[k] + bend
    return curve
