"""Checked input in the form that the kernels take, and the precision that it needs."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph._support.arrays import AnyFloats, Indices
from paraph._support.compiling import kernel
from paraph.dtw.pair_kernel import Moves, empty_moves, sweep_pair
from paraph.errors import ArgumentError

Precision: TypeAlias = type[np.float32] | type[np.float64]

# Single precision is twice as fast, and holds a distance to 1e-4 unless the sum has more terms
# than this, leaves its range, or is small beside the values and penalties rounded with it.
LONGEST_IN_SINGLE = 5000
_SINGLE_RANGE = (1e-25, 1e30)
_LEAST_SHARE_OF_ENERGY = 4e-6
_LEAST_SHARE_OF_PENALTIES = 2e-3

_LARGEST_ENERGY = 1e290
_NO_MOVES = empty_moves(0, 0, None)


class Problem:
    """Sequences packed end to end, with the settings to align them by."""

    def __init__(
        self,
        sequences: Sequence[ArrayLike],
        name: Callable[[int], str],
        penalty: float,
        band: int | None,
    ) -> None:
        if not (isinstance(penalty, float | Real) and 0 <= penalty < _SINGLE_RANGE[1]):
            raise ArgumentError(f"penalty must be a finite number from 0 up, not {penalty!r}")
        if not (band is None or (isinstance(band, Integral) and band >= 0)):
            raise ArgumentError(f"band must be None or a whole number from 0 up, not {band!r}")
        arrays = [_checked(sequence, name, index) for index, sequence in enumerate(sequences)]
        channels = arrays[0].shape[1] if arrays else 1
        for index, array in enumerate(arrays):
            if array.shape[1] != channels:
                raise ArgumentError(
                    f"{name(index)} has {array.shape[1]} channels, but {name(0)} has {channels}; "
                    "a sequence has the shape (length, channels)"
                )

        self.lengths = [len(array) for array in arrays]
        self.starts = np.array([0, *accumulate(self.lengths)], np.intp)
        # One writable, contiguous type of array, as each other kind would be compiled for anew.
        self.points = np.empty((self.starts[-1], channels))
        if arrays:
            np.concatenate(arrays, out=self.points)
        self._energies: list[float] = _energies(self.points, self.starts).tolist()
        for index, energy in enumerate(self._energies):
            if not energy < _LARGEST_ENERGY:
                raise ArgumentError(f"{name(index)} holds NaN, infinity or a value too large")
        self.penalty = float(penalty)
        # The sum of two sequences' floors is the least total that single precision resolves.
        self.floors = [
            energy * _LEAST_SHARE_OF_ENERGY + length * self.penalty * _LEAST_SHARE_OF_PENALTIES
            for energy, length in zip(self._energies, self.lengths, strict=True)
        ]
        self.band = None if band is None or band >= max(self.lengths, default=0) else int(band)

    def precision(self, first: int, second: int) -> Precision:
        longest = max(self.lengths[first], self.lengths[second])
        return np.float64 if longest > LONGEST_IN_SINGLE else np.float32

    def _sweep(self, first: int, second: int, precision: Precision, moves: Moves) -> float:
        """The summed cost between two of the sequences."""
        a, b = self._sequence(first), self._sequence(second)
        penalty = self.penalty
        if precision is np.float64:
            # Past the cost of the worst path, more penalty changes no choice and only rounds.
            energy = self._energies[first] + self._energies[second]
            penalty = min(penalty, 2 * (len(a) + len(b)) * energy)
        return sweep_pair(a, b, precision(0), typed(penalty, precision), self.band, moves)

    def solve(self, first: int, second: int, moves: Moves = _NO_MOVES) -> float:
        """The distance between two of the sequences."""
        total = self._sweep(first, second, self.precision(first, second), moves)
        if not is_sure(total, self.floors[first] + self.floors[second]):
            total = self.refine(first, second, moves)
        return math.sqrt(total)

    def refine(self, first: int, second: int, moves: Moves = _NO_MOVES) -> float:
        """The summed cost in double precision."""
        if np.array_equal(self._sequence(first), self._sequence(second)):
            moves.fill(0)  # the diagonal
            return 0.0
        return self._sweep(first, second, np.float64, moves)

    def _sequence(self, index: int) -> AnyFloats:
        return self.points[self.starts[index] : self.starts[index + 1]]


def typed(penalty: float, precision: Precision) -> np.floating[Any] | None:
    """A penalty as the kernels take it."""
    return precision(penalty) if penalty else None


def is_sure(total: Any, floor: Any) -> Any:
    """Whether single precision suffices for a summed cost, or for each in an array."""
    least, most = _SINGLE_RANGE
    return (total > floor + least) & (total < most)


def _checked(sequence: ArrayLike, name: Callable[[int], str], index: int) -> NDArray[Any]:
    try:
        array = np.asarray(sequence)
    except ValueError:
        raise ArgumentError(f"{name(index)} has rows of unequal length") from None
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{name(index)} must hold real numbers, not {array.dtype.name}")
    if array.ndim not in (1, 2) or array.size == 0:
        raise ArgumentError(
            f"{name(index)} has the shape {array.shape}; expected (length, channels), neither 0"
        )
    return array if array.ndim == 2 else array[:, None]


@kernel
def _energies(points: AnyFloats, starts: Indices) -> AnyFloats:
    """The sum of squares of each sequence."""
    sums = np.zeros(len(starts) - 1)
    for sequence in range(len(sums)):
        total = 0.0
        for i in range(starts[sequence], starts[sequence + 1]):
            point = 0.0
            for c in range(points.shape[1]):
                point += points[np.uintp(i), c] ** 2
            total += point
        sums[sequence] = total
    return sums
