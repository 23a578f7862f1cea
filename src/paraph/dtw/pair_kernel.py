"""One alignment along its anti-diagonals: each lane holds another row, a column behind the last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import AnyFloats, Indices
from paraph._support.compiling import inlined, kernel
from paraph._support.vectors import (
    LANES,
    Vector,
    add_square,
    bits,
    lane,
    load,
    shift_in,
    splat,
    store,
)
from paraph.dtw.recurrence import advance, confine, corridor
from paraph.errors import ArgumentError
from paraph.limits import MAX_PATH_CELLS

Moves = NDArray[np.uint16]

# Local costs are summed for so many steps at once, as one sum alone would wait for each addition.
_STEPS = 4


def empty_moves(rows: int, columns: int, band: int | None) -> Moves:
    """Room for two bits a cell of the corridor, as [strip of rows, step, which bit]."""
    steps = columns if band is None else min(columns, abs(rows - columns) + 2 * band + LANES)
    if rows * steps > MAX_PATH_CELLS:
        raise ArgumentError(
            f"a path through {rows:,} by {steps:,} points is past the limit of "
            f"{MAX_PATH_CELLS:,} cells; give a narrower band, or shorter sequences"
        )
    return np.empty((-(-rows // LANES), steps + LANES, 2), np.uint16)


@kernel
def sweep_pair(
    a: AnyFloats, b: AnyFloats, zero: Any, penalty: Any, band: int | None, moves: Moves
) -> float:
    """The summed cost between `a` and `b`, in the type of `zero`. Fills `moves` unless empty."""
    real = type(zero)
    rows, columns, channels = len(a), len(b), a.shape[1]
    low, high = corridor(rows, columns, band)

    # With b reversed, the lanes' columns lie side by side in memory.
    width, last = columns + 2 * LANES + _STEPS, LANES + _STEPS + columns - 1
    reverse = np.zeros(channels * width, real)
    for j in range(columns):
        for c in range(channels):
            reverse[c * width + last - j] = b[j, c]

    # The last row filled, with column j at LANES + j.
    costs, totals = np.empty(width, real), np.empty(width, real)
    for j in range(width):
        costs[j] = totals[j] = 0 if j == LANES - 1 else np.inf
    strip = np.zeros(channels * LANES, real)  # [channel, lane]
    ahead = np.empty(_STEPS * LANES, real)
    never, least, most = splat(real(np.inf)), splat(real(low)), splat(real(high))
    lag = splat(zero)
    for k in range(LANES - 1, -1, -1):
        lag = shift_in(real(2 * k), lag)

    cell, height = (never, never), 0
    for i in range(0, rows, LANES):
        height = min(LANES, rows - i)
        for k in range(height):
            for c in range(channels):
                strip[c * LANES + k] = a[i + k, c]
        begin, end = max(0, i + low), min(columns, i + height + high)
        cell = never, never
        corner = LANES + begin - 1
        diagonal = shift_in(costs[corner], never), shift_in(totals[corner], never)

        for step in range(begin, end + height - 1):  # lane k is at column step - k
            turn = (step - begin) & (_STEPS - 1)
            if turn == 0:
                _local_costs(reverse, last - step, width, strip, splat(zero), ahead)
            local = load(ahead, turn * LANES)
            if band is not None:
                local = confine(local, splat(real(step - i)) - lag, least, most, never)
            top = np.uintp(LANES + step)
            above = shift_in(costs[top], cell[0]), shift_in(totals[top], cell[1])
            cell, repeats, from_above = advance(local, diagonal, above, cell, penalty)
            diagonal = above
            costs[np.uintp(step + 1)] = lane(cell[0], LANES - 1)
            if penalty is not None:
                totals[np.uintp(step + 1)] = lane(cell[1], LANES - 1)
            if len(moves):
                moves[i // LANES, step - begin, 0] = bits(repeats)
                moves[i // LANES, step - begin, 1] = bits(from_above)

    total: float = lane(cell[1], height - 1)
    return total


@inlined
def _local_costs(
    reverse: AnyFloats, at: int, width: int, strip: AnyFloats, zero: Vector, ahead: AnyFloats
) -> None:
    first = second = third = fourth = zero
    for channel in range(0, len(strip), LANES):
        own = load(strip, channel)
        first = add_square(first, load(reverse, at) - own)
        second = add_square(second, load(reverse, at - 1) - own)
        third = add_square(third, load(reverse, at - 2) - own)
        fourth = add_square(fourth, load(reverse, at - 3) - own)
        at += width
    store(ahead, 0, first)
    store(ahead, LANES, second)
    store(ahead, 2 * LANES, third)
    store(ahead, 3 * LANES, fourth)


@kernel
def sweep_pairs(
    points: AnyFloats,
    starts: Indices,
    queries: Indices,
    members: Indices,
    penalty: Any,
    band: int | None,
    out: AnyFloats,
) -> None:
    """What `sweep_block` does, pair by pair. From Python, threads would queue between pairs."""
    zero, no_moves = out.dtype.type(0), np.empty((0, 0, 2), np.uint16)
    for q in range(len(queries)):
        a = points[starts[queries[q]] : starts[queries[q] + 1]]
        for k in range(len(members)):
            b = points[starts[members[k]] : starts[members[k] + 1]]
            out[q, k] = sweep_pair(a, b, zero, penalty, band, no_moves)


@inlined
def warping_path(a: AnyFloats, b: AnyFloats, penalty: float) -> Indices:
    """The path in single precision, for kernels that have bounded their own sequences."""
    moves = np.empty((-(-len(a) // LANES), len(b) + LANES, 2), np.uint16)
    sweep_pair(a, b, np.float32(0), np.float32(penalty), None, moves)
    return trace(moves, len(a), len(b), None)


@kernel
def trace(moves: Moves, rows: int, columns: int, band: int | None) -> Indices:
    """Follow `moves` back from the last cell, and give the path from the first."""
    low = corridor(rows, columns, band)[0]
    path = np.empty((rows + columns - 1, 2), np.intp)
    i, j, at = rows - 1, columns - 1, len(path)
    while i >= 0 and j >= 0:
        at -= 1
        path[at, 0], path[at, 1] = i, j
        strip, k = i // LANES, i % LANES
        step = j + k - max(0, strip * LANES + low)
        if not moves[strip, step, 0] >> k & 1:
            i, j = i - 1, j - 1
        elif moves[strip, step, 1] >> k & 1:
            i -= 1
        else:
            j -= 1
    return path[at:]
