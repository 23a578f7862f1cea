"""Tells marks that anyone could repeat, and so prove nothing, from signatures."""

import cmath
import math

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph.ink.motion import STRIDE, Motion
from paraph.signature import Trajectory

_LEAST_POINTS = 5
# A resting pen flickers between neighbouring pixels.
_LEAST_GRID_LINES = 4
# Width over length along the principal axes. This lets a line wobble, and spares flat signatures.
_THINNEST = 0.035
_SHORTEST_SECONDS = 0.05
# In radii of the ink.
_PIECE = 0.12


def triviality(signature: Trajectory) -> str | None:
    """What the mark is, in words, if it is too simple to be a signature."""
    x, y = signature.x[signature.pen_down], signature.y[signature.pen_down]
    if len(x) == 0:
        return "a movement with no ink"
    if _flickers(x) and _flickers(y):
        return "a dot" if len(x) > 2 or (x[0], y[0]) == (x[-1], y[-1]) else "a straight line"

    size = max(np.ptp(x), np.ptp(y))
    x, y = (x - x.mean()) / size, (y - y.mean()) / size
    if is_thin(x + 1j * y):
        return "a straight line"
    # Units are unknown, so a trembling dot shows only by steps as large as the whole mark.
    dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
    if len(x) < _LEAST_POINTS or dx @ dx + dy @ dy > x @ x + y @ y:
        return "a dot"
    if signature.t is not None and 0 < np.ptp(signature.t[signature.pen_down]) < _SHORTEST_SECONDS:
        return f"a touch of under {_SHORTEST_SECONDS} seconds"
    return None


def is_thin(centred: Points) -> bool:
    total, elongation = np.vdot(centred, centred).real, abs((centred * centred).sum())
    return bool(total - elongation < _THINNEST**2 * (total + elongation))


def _flickers(axis: Floats) -> bool:
    values = np.sort(axis)
    return bool(np.count_nonzero(values[1:] != values[:-1]) + 1 < _LEAST_GRID_LINES)


def intricacy(motion: Motion) -> float:
    """About how many straight pieces the ink has: a stroke is one, and each half turn adds one.

    A tick has under 2, and a circle 3. The pen's jitter and its hooks at lifts do not count.
    """
    places, down = motion.place, motion.contact[::STRIDE] > 0.5
    total, corner, heading, is_new = 0.0, 0j, 0j, True
    for place, is_down in zip(places.tolist(), down.tolist(), strict=True):
        if not is_down or is_new:
            corner, heading, is_new = place, 0j, not is_down
        elif abs(step := place - corner) > _PIECE:
            total += abs(cmath.phase(step / heading)) / math.pi if heading else 1
            corner, heading = place, step
    return max(total, 1)
