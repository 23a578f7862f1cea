"""Many alignments side by side: each lane holds another sequence."""

from typing import Any

import numpy as np

from paraph._support.arrays import AnyFloats, Indices
from paraph._support.compiling import inlined, kernel
from paraph._support.vectors import LANES, Vector, add_square, load, splat, store
from paraph.dtw.recurrence import Cell, advance, confine, corridor

# Rows filled in one pass over the block. Four hide the latency of the recurrence and reuse each
# load.
_ROWS = 4
_CACHE_LINE = 64


@kernel
def sweep_block(
    points: AnyFloats,
    starts: Indices,
    queries: Indices,
    members: Indices,
    penalty: Any,
    band: int | None,
    out: AnyFloats,
) -> None:
    """Set `out[q, k]` to the summed cost between sequences `queries[q]` and `members[k]`.

    Sequence `s` is `points[starts[s] : starts[s + 1]]`, and there are at most `LANES` members.
    Arithmetic is in the type of `out`.
    """
    real = out.dtype.type
    channels = points.shape[1]
    lengths = np.ones(LANES, np.intp)
    columns = 0
    for k in range(len(members)):
        lengths[k] = starts[members[k] + 1] - starts[members[k]]
        columns = max(columns, lengths[k])

    block = _aligned_zeros(columns * channels * LANES, out)  # [column, channel, lane]
    for k in range(len(members)):
        for j in range(lengths[k]):
            for c in range(channels):
                block[(j * channels + c) * LANES + k] = points[starts[members[k]] + j, c]

    # The last row filled, as [column + 1, lane].
    costs = _aligned_zeros((columns + 1) * LANES, out)
    totals = costs if penalty is None else _aligned_zeros(len(costs), out)
    strip = _aligned_zeros(channels * _ROWS, out)  # [channel, row]
    bounds = _aligned_zeros(2 * LANES, out)
    zero, never = splat(real(0)), splat(real(np.inf))
    origin, closed = (zero, zero), (never, never)

    for q in range(len(queries)):
        first = starts[queries[q]]
        rows = starts[queries[q] + 1] - first
        lowest = highest = 0
        for k in range(LANES):
            low, high = corridor(rows, lengths[min(k, len(members) - 1)], band)
            bounds[k], bounds[LANES + k] = low, high
            lowest, highest = min(lowest, low), max(highest, high)
        least, most = load(bounds, 0), load(bounds, LANES)
        for j in range(columns + 1):
            _put(costs, totals, j, closed, penalty)

        # Unreachable rows pad the top, so that the last pass ends on the last row.
        for i in range(-(-rows % _ROWS), rows, _ROWS):
            for r in range(_ROWS):
                for c in range(channels):
                    strip[c * _ROWS + r] = points[first + i + r, c] if i + r >= 0 else np.inf
            begin, end = max(0, i + lowest), min(columns, i + _ROWS + highest)
            corner = origin if i == 0 else _get(costs, totals, begin)
            row0 = origin if i == -1 else closed
            row1 = origin if i == -2 else closed
            row2 = origin if i == -3 else closed
            row3 = closed
            _put(costs, totals, begin, closed, penalty)

            for j in range(begin, end):
                local0, local1, local2, local3 = _local_costs(block, j, strip, channels, zero)
                if band is not None:
                    local0 = confine(local0, splat(real(j - i)), least, most, never)
                    local1 = confine(local1, splat(real(j - i - 1)), least, most, never)
                    local2 = confine(local2, splat(real(j - i - 2)), least, most, never)
                    local3 = confine(local3, splat(real(j - i - 3)), least, most, never)
                above = _get(costs, totals, j + 1)
                next0 = advance(local0, corner, above, row0, penalty)[0]
                next1 = advance(local1, row0, next0, row1, penalty)[0]
                next2 = advance(local2, row1, next1, row2, penalty)[0]
                row3 = advance(local3, row2, next2, row3, penalty)[0]
                corner, row0, row1, row2 = above, next0, next1, next2
                _put(costs, totals, j + 1, row3, penalty)

        for k in range(len(members)):
            out[q, k] = totals[lengths[k] * LANES + k]


@inlined
def _local_costs(
    block: AnyFloats, column: int, strip: AnyFloats, channels: int, zero: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    local0 = local1 = local2 = local3 = zero
    # LLVM cannot see this step, so it does not unroll, for which AVX2 has too few registers.
    at, step = np.uintp(0), np.uintp(_ROWS * strip.strides[0] // strip.itemsize)
    while True:
        values = load(block, column * channels * LANES + np.intp(at) * (LANES // _ROWS))
        local0 = add_square(local0, values - splat(strip[at]))
        local1 = add_square(local1, values - splat(strip[at + np.uintp(1)]))
        local2 = add_square(local2, values - splat(strip[at + np.uintp(2)]))
        local3 = add_square(local3, values - splat(strip[at + np.uintp(3)]))
        if (at := at + step) >= np.uintp(len(strip)):
            break
    return local0, local1, local2, local3


@inlined
def _get(costs: AnyFloats, totals: AnyFloats, column: int) -> Cell:
    return load(costs, column * LANES), load(totals, column * LANES)


@inlined
def _put(costs: AnyFloats, totals: AnyFloats, column: int, cell: Cell, penalty: Any) -> None:
    store(costs, column * LANES, cell[0])
    if penalty is not None:
        store(totals, column * LANES, cell[1])


@inlined
def _aligned_zeros(size: int, like: AnyFloats) -> AnyFloats:
    """A vector that straddles two cache lines takes twice as long to load."""
    spare = np.zeros(size + _CACHE_LINE, like.dtype)
    skip = -np.intp(spare.ctypes.data) % _CACHE_LINE // spare.itemsize
    return spare[skip : skip + size]
