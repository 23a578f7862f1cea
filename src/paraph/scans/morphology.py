"""Dilation and closing by a square. SciPy gives the same, several times more slowly."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Level = TypeVar("Level", bound=np.generic)


def dilated(plane: NDArray[Level], side: int) -> NDArray[Level]:
    """The greatest value in the square around each pixel. The `side` is odd."""
    return _extreme(np.maximum, plane, side)


def closed(plane: NDArray[Level], side: int) -> NDArray[Level]:
    """With each dip filled that is narrower than the square."""
    return _extreme(np.minimum, dilated(plane, side), side)


def _extreme(pick: np.ufunc, plane: NDArray[Level], side: int) -> NDArray[Level]:
    """Each pass doubles the reach."""
    result, covered = np.pad(plane, side // 2, "edge"), 1
    while covered < side:
        step = min(covered, side - covered)
        result = pick(result[step:], result[:-step])
        result = pick(result[:, step:], result[:, :-step])
        covered += step
    return result
