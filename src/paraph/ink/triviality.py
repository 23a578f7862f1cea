"""Tells marks that anyone could repeat, and so prove nothing, from signatures."""

import math

import numpy as np

from paraph._support.arrays import Floats, Indices, Points
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import length, or_absent, square, standardise
from paraph.ink.motion import STRIDE, Motion
from paraph.ink.timing import inked_points
from paraph.signature import Trajectory

_LEAST_POINTS = 5
# A resting pen flickers between neighbouring pixels.
_LEAST_GRID_LINES = 4
# Width over length along the principal axes. This lets a line wobble, and spares flat signatures.
_THINNEST = 0.035
_SHORTEST_SECONDS = 0.05
# In radii of the ink.
_PIECE = 0.12
_MARKS = (
    None,
    "a movement with no ink",
    "a dot",
    "a straight line",
    f"a touch of under {_SHORTEST_SECONDS} seconds",
)
_SIGNATURE, _NO_INK, _DOT, _LINE, _TOUCH = range(len(_MARKS))


def triviality(signature: Trajectory) -> str | None:
    """What the mark is, in words, if it is too simple to be a signature."""
    points = inked_points(signature)[0]
    return _MARKS[_mark(signature.x, signature.y, or_absent(signature.t), points)]


@short_kernel
def _mark(x: Floats, y: Floats, t: Floats, points: Indices) -> int:
    if not len(points):
        return _NO_INK
    places = np.empty(len(points), np.complex128)
    for k, i in enumerate(points):
        places[k] = complex(x[i] - x[points[0]], y[i] - y[points[0]])
    if _flickers(x, points) and _flickers(y, points):
        return _DOT if len(points) > 2 or places[0] == places[-1] else _LINE

    standardise(places, np.ones(len(places)))
    if is_thin(places):
        return _LINE
    # Units are unknown, so a trembling dot shows only by steps as large as the whole mark.
    trembling, earliest, latest = 0.0, np.inf, -np.inf
    for k in range(1, len(places)):
        trembling += square(places[k] - places[k - 1])
    if len(places) < _LEAST_POINTS or trembling > len(places):
        return _DOT
    for i in points[: len(t)]:
        earliest, latest = min(earliest, t[i]), max(latest, t[i])
    return _TOUCH if 0 < latest - earliest < _SHORTEST_SECONDS else _SIGNATURE


@short_kernel
def is_thin(centred: Points) -> bool:
    total, squares = 0.0, 0j
    for place in centred:
        total, squares = total + square(place), squares + place * place
    return total - abs(squares) <= _THINNEST**2 * (total + abs(squares))


@inlined
def _flickers(axis: Floats, points: Indices) -> bool:
    lines, count = np.empty(_LEAST_GRID_LINES), 0
    for i in points:
        lines[count], known = axis[i], 0
        while lines[known] != axis[i]:
            known += 1
        count += known == count
        if count == _LEAST_GRID_LINES:
            return False
    return True


def intricacy(motion: Motion) -> float:
    """About how many straight pieces the ink has: a stroke is one, and each half turn adds one.

    A tick has under 2, and a circle 3. The pen's jitter and its hooks at lifts do not count.
    """
    return _pieces(motion.place, motion.contact)


@short_kernel
def _pieces(places: Points, contact: Floats) -> float:
    total, corner, heading, is_new = 0.0, 0j, 0j, True
    for frame, place in enumerate(places):
        is_down, step = contact[frame * STRIDE] > 0.5, place - corner
        if not is_down or is_new:
            corner, heading, is_new = place, 0j, not is_down
        elif length(step) > _PIECE:
            turn = step * heading.conjugate()
            total += abs(math.atan2(turn.imag, turn.real)) / math.pi if heading else 1
            corner, heading = place, step
    return max(total, 1)
