"""DTW between two sequences."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from paraph._support.arrays import Indices
from paraph.dtw.pair_kernel import empty_moves, trace
from paraph.dtw.problem import Problem


class Alignment(NamedTuple):
    """A distance, and the path that gives it: one row `(i, j)` for each match of a[i] with b[j]."""

    distance: float
    path: Indices


def distance(a: ArrayLike, b: ArrayLike, *, penalty: float = 0.0, band: int | None = None) -> float:
    """Give the DTW distance between two sequences, in memory linear in their lengths.

    Parameters
    ----------
    a, b
        Sequences of shape (length, channels), or (length,) for one channel.
    penalty
        The cost of each step that repeats a point.
    band
        How many steps the path may stray from the diagonal, beyond the difference in length.

    Returns
    -------
    float
        The root of the summed squared distances along the best path.

    Raises
    ------
    ArgumentError
        If a sequence is empty or not finite, or the numbers of channels differ.

    Examples
    --------
    >>> distance([0, 1, 1, 5], [0, 1, 2])
    3.0
    """
    return Problem((a, b), "ab".__getitem__, penalty, band).solve(0, 1)


def align(
    a: ArrayLike, b: ArrayLike, *, penalty: float = 0.0, band: int | None = None
) -> Alignment:
    """Give the DTW distance with its warping path. This takes two bits for each pair of points.

    Parameters
    ----------
    a, b
        Sequences of shape (length, channels), or (length,) for one channel.
    penalty
        The cost of each step that repeats a point.
    band
        How many steps the path may stray from the diagonal, beyond the difference in length.

    Returns
    -------
    Alignment
        The `distance`, and the `path` as a row (i, j) for each match.

    Raises
    ------
    ArgumentError
        If a sequence is empty or not finite, or the numbers of channels differ.

    Examples
    --------
    >>> align([0, 1, 1, 5], [0, 1, 2]).path.tolist()
    [[0, 0], [1, 1], [2, 1], [3, 2]]
    """
    problem = Problem((a, b), "ab".__getitem__, penalty, band)
    rows, columns = problem.lengths
    moves = empty_moves(rows, columns, problem.band)
    found = problem.solve(0, 1, moves)
    return Alignment(found, trace(moves, rows, columns, problem.band))
