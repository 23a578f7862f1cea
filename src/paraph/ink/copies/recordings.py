"""A signature's ink as the copy guard compares it, with nothing resampled."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Points, Singles
from paraph._support.compiling import short_kernel
from paraph.ink.arithmetic import length, or_absent, standardise
from paraph.ink.timing import RATE, inked_points
from paraph.signature import Trajectory

# Knots lie at least so many seconds and radii apart, or their bends would be mostly noise.
_LEAST_WAIT, _LEAST_STEP = 0.015, 0.03
# Ink past so many points is left out, which bounds the work and what a store keeps.
_MOST_POINTS = 4000
_SLOW = 0.2


class Ink(NamedTuple):
    """The inked points, with a radius of 1. `waits` are the seconds before each, and 0 at a lift.

    `grid` is the size of a unit if the positions are whole numbers, or else 0.
    """

    places: Points
    waits: Floats
    grid: float


class Recording(NamedTuple):
    """Some `Ink`. `joined` has its strokes end to end, so that moving one changes nothing.

    `clocks` has the recorded times, and then even ones. `knots` numbers the points that are
    compared, and `features` has the direction and the speed at each, as [feature, knot].
    """

    places: Points
    grid: float
    joined: Points
    clocks: Floats
    strokes: Indices
    knots: Indices
    features: Singles


def ink_of(signature: Trajectory) -> Ink:
    points, starts = inked_points(signature)
    t = or_absent(signature.t)
    return Ink(*_ink(signature.x, signature.y, t, points[:_MOST_POINTS], starts))


@short_kernel
def _ink(
    x: Floats, y: Floats, t: Floats, points: Indices, starts: Indices
) -> tuple[Points, Floats, float]:
    places, waits = np.empty(len(points), np.complex128), np.empty(len(points))
    is_timed, is_whole, clock = len(t) > 0 and t[-1] > t[0], True, -np.inf
    for k, i in enumerate(points):
        places[k], waits[k] = complex(x[i], y[i]), 1 / RATE
        is_whole &= x[i] == np.rint(x[i]) and y[i] == np.rint(y[i])
        if is_timed:
            waits[k], clock = max(t[i] - clock, 1e-4), max(t[i], clock)
    waits[0] = 0
    for start in starts:
        if start < len(points):
            waits[start] = 0
    return places, waits, is_whole / standardise(places, np.ones(len(places)))


def recording(ink: Ink) -> Recording:
    return Recording(ink.places, ink.grid, *_joined(ink.places, ink.waits))


@short_kernel
def _joined(places: Points, waits: Floats) -> tuple[Points, Floats, Indices, Indices, Singles]:
    count, inked = len(places), 0
    usual = 0.0
    for wait in waits:
        usual, inked = usual + min(wait, 0.1), inked + (wait > 0)
    usual = usual / inked if inked else 1 / RATE

    joined, clocks = np.zeros(count, np.complex128), np.zeros((2, count))
    strokes, knots, found = np.zeros(count, np.intp), np.zeros(count, np.intp), 1
    for i in range(1, count):
        is_lift, last = waits[i] == 0, knots[found - 1]
        joined[i] = joined[i - 1] + (0 if is_lift else places[i] - places[i - 1])
        clocks[0, i], clocks[1, i] = clocks[0, i - 1] + (waits[i] or usual), i * usual
        strokes[i] = strokes[i - 1] + is_lift
        is_due = clocks[1, i] - clocks[1, last] >= _LEAST_WAIT
        if is_lift or (is_due and length(joined[i] - joined[last]) >= _LEAST_STEP):
            knots[found], found = i, found + 1

    velocities, mean_speed = np.zeros(found, np.complex128), 0.0
    for k in range(found):
        a = b = knots[k]
        if k > 0 and strokes[knots[k - 1]] == strokes[a]:
            a = knots[k - 1]
        if k + 1 < found and strokes[knots[k + 1]] == strokes[b]:
            b = knots[k + 1]
        # Either clock may be the true one, so both count.
        elapsed = clocks[0, b] - clocks[0, a] + clocks[1, b] - clocks[1, a]
        velocities[k] = (joined[b] - joined[a]) * (1 / (elapsed + 1e-9))
        mean_speed += np.sqrt(length(velocities[k])) / found
    mean_speed = mean_speed**2 + 1e-12  # a mean of roots, which one fast flourish sways less
    features = np.empty((3, found), np.float32)
    for k in range(found):
        speed = length(velocities[k]) / mean_speed + _SLOW
        direction = velocities[k] * (1 / (mean_speed * speed))
        features[0, k], features[1, k] = direction.real, direction.imag
        features[2, k] = 0.5 * np.log(speed)
    return joined, clocks, strokes, knots[:found], features
