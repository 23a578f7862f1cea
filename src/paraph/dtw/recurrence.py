"""The DTW recurrence, shared by both kernels so that they agree to the last bit.

A cell is a pair of vectors: the best cost of reaching it, penalties included, and the sum of
local costs along that same path. `penalty` and `band` are None when unused, so that Numba
compiles the work for them away.
"""

from typing import Any, TypeAlias

from paraph._support.compiling import inlined
from paraph._support.vectors import Vector, splat, where

Cell: TypeAlias = tuple[Vector, Vector]


@inlined
def advance(
    local: Vector, diagonal: Cell, above: Cell, left: Cell, penalty: Any
) -> tuple[Cell, Vector, Vector]:
    """The next cell, whether a point is repeated to reach it and, if so, whether from above."""
    from_above = above[0] < left[0]
    side = where(from_above, above[0], left[0])
    if penalty is None:
        # In a block, the cell above is the last to be ready, so it is compared last.
        earlier = where(left[0] < diagonal[0], left[0], diagonal[0])
        cost = where(above[0] < earlier, above[0], earlier) + local
        return (cost, cost), side < diagonal[0], from_above

    # Ties go to the smaller sum, or swapping the sequences could change the distance.
    is_tie, is_smaller = above[0] == left[0], above[1] < left[1]
    # Choosing among the sums is far quicker on AVX2 than choosing among the comparisons first.
    side_total = where(
        is_tie, where(is_smaller, above[1], left[1]), where(from_above, above[1], left[1])
    )
    side = side + splat(penalty)
    repeats = side < diagonal[0]
    cost = where(repeats, side, diagonal[0]) + local
    total = where(repeats, side_total, diagonal[1]) + local
    return (cost, total), repeats, where(is_tie, is_smaller, from_above)


@inlined
def corridor(rows: int, columns: int, band: int | None) -> tuple[int, int]:
    """The least and the greatest `column - row` that a path may visit."""
    if band is None:
        return -rows, columns
    return min(0, columns - rows) - band, max(0, columns - rows) + band


@inlined
def confine(local: Vector, offset: Vector, least: Vector, most: Vector, never: Vector) -> Vector:
    """The local cost inside the corridor, and `never` outside it."""
    return where(offset < least, never, where(most < offset, never, local))
