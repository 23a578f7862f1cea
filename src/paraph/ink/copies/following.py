"""Follows a signature along an earlier recording, of which any part may be missing or moved."""

import numpy as np

from paraph._support.arrays import Indices, Singles
from paraph._support.compiling import inlined, short_kernel

# What it costs to stay at a knot of the original, and to go on by one to four of them.
_STEPS = np.array([0.04, 0, 0, 0.01, 0.02], np.float32)
_JUMP, _WORST_MATCH = np.float32(1.2), np.float32(0.6)
_REACH = len(_STEPS) - 1


@short_kernel
def follow(query: Singles, original: Singles, turn: complex) -> tuple[float, Indices]:
    """The mean cost, and the original's knot for each of the query's, by Viterbi's algorithm.

    Both are features, as in `Recording`. The query's directions are first multiplied by `turn`.
    """
    rows, columns = query.shape[1], original.shape[1]
    totals = np.zeros((rows + 1, _REACH + columns), np.float32)
    totals[:, :_REACH] = np.inf
    xs, ys, speeds = original[0], original[1], original[2]
    best = np.zeros(rows + 1, np.intp)
    for i in range(rows):
        direction = complex(query[0, i], query[1, i]) * turn
        x, y, speed = np.float32(direction.real), np.float32(direction.imag), query[2, i]
        before, now = totals[i], totals[i + 1, _REACH:]
        jumped = before[_REACH + best[i]] + _JUMP
        for j in range(columns):
            least = jumped
            for step in range(_REACH + 1):
                least = min(least, before[np.uintp(j + _REACH - step)] + _STEPS[step])
            dx, dy, ds = xs[j] - x, ys[j] - y, speeds[j] - speed
            now[j] = least + min(dx * dx + dy * dy + ds * ds, _WORST_MATCH)
        best[i + 1] = _lowest(now)

    matches, j = np.empty(rows, np.intp), int(best[rows])
    for i in range(rows - 1, -1, -1):
        matches[i], j, least = j, best[i], totals[i, _REACH + best[i]] + _JUMP
        for step in range(_REACH + 1):
            total = totals[i, _REACH + matches[i] - step] + _STEPS[step]
            if total < least:
                j, least = matches[i] - step, total
    return totals[rows, _REACH + best[rows]] / rows, matches


@inlined
def _lowest(values: Singles) -> int:
    """Floats that are not negative sort as their bits do, and a minimum of those is vectorised."""
    bits, least = values.view(np.int32), np.int32(2**31 - 1)
    for j in range(len(bits)):
        least = min(least, bits[j])
    j = 0
    while bits[j] != least:
        j += 1
    return j
