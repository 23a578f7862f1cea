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
    """The DTW distance between two sequences, in memory linear in their lengths.

    >>> distance([0, 1, 1, 5], [0, 1, 2])
    3.0
    """
    return Problem((a, b), "ab".__getitem__, penalty, band).solve(0, 1)


def align(
    a: ArrayLike, b: ArrayLike, *, penalty: float = 0.0, band: int | None = None
) -> Alignment:
    """The DTW distance with its warping path. This takes two bits for each pair of points.

    >>> align([0, 1, 1, 5], [0, 1, 2]).path.tolist()
    [[0, 0], [1, 1], [2, 1], [3, 2]]
    """
    problem = Problem((a, b), "ab".__getitem__, penalty, band)
    rows, columns = problem.lengths
    moves = empty_moves(rows, columns, problem.band)
    found = problem.solve(0, 1, moves)
    return Alignment(found, trace(moves, rows, columns, problem.band))
