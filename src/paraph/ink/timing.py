"""Which points of a signature to follow, and on what clock."""

import math
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Mask, Points
from paraph._support.caching import per_signature
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import ABSENT, length, or_absent, standardise
from paraph.limits import MAX_SECONDS
from paraph.signature import Trajectory

RATE = 100
MICROSECONDS = 1_000_000
TICK = MICROSECONDS // RATE

# Without a clock, the pen takes this many ticks to travel the signature's radius.
TICKS_A_RADIUS = 22
# A lift lasts a tick, plus this times the root of the ticks that its jump would take in ink.
_LIFT_GROWTH = 1.6
_LONGEST_LIFT = 25
# Longer strokes are played faster, which bounds the work of aligning them.
_MOST_TICKS = 30 * RATE
# Where no lift is marked, one shows as a wait and a jump of so many usual steps.
_GAP_IN_TIME, _GAP_IN_PLACE = 4, 2
# A filled run bends by under this share of a step, lasts so long, and has steps of so many bends.
_EXACT, _SHORTEST_FILLING, _COARSE_GRID = 1e-5, 3 * TICK, 30


class Timeline(NamedTuple):
    """`clock` is in whole microseconds from 0 and never steps back, so its origin changes nothing.

    `joined` tells for each of the `points` whether ink leads on to the next.
    """

    points: Indices
    clock: Floats
    joined: Mask


def as_recorded(signature: Trajectory) -> Timeline:
    """Every point from the first touch to the last. Without times, they count as `RATE` Hz."""
    return Timeline(*recorded_timeline(signature.pen_down, or_absent(signature.t)))


@short_kernel
def recorded_timeline(down: Mask, t: Floats) -> tuple[Indices, Floats, Mask]:
    inked = _marked(down)[0]
    points = np.arange(inked[0], inked[-1] + 1)
    clock, joined = _recorded_clock(t, points), np.zeros(len(points), np.bool_)
    step = min(TICK, MAX_SECONDS * MICROSECONDS // len(points)) if clock[-1] == 0 else 0
    for k in range(1, len(points)):
        clock[k] += k * step
        joined[k - 1] = down[points[k - 1]] and down[points[k]]
    return points, clock, joined


def strokes_only(signature: Trajectory, *, timed: bool) -> tuple[Timeline, float]:
    """The ink, with each lift as one short jump; and the seconds really spent in the air.

    Devices differ most in what they record of lifts, so a jump's time follows from its length.
    Unless `timed`, the pen moves at one speed throughout.
    """
    x, y, t = signature.x, signature.y, or_absent(signature.t)
    points, starts = _measured(x, y, t, signature.pen_down)
    if timed and not len(starts):
        starts = _after_gaps(signature, points)
    clock, joined, seconds_in_air = _played(x, y, t if timed else ABSENT, points, starts)
    return Timeline(points, clock, joined), seconds_in_air


@per_signature
def inked_points(signature: Trajectory) -> tuple[Indices, Indices]:
    """The points in contact, and the places among them at which a stroke starts after a lift.

    Where no lift is marked, gaps show them.
    """
    points, starts = _measured(signature.x, signature.y, ABSENT, signature.pen_down)
    return points, starts if len(starts) or len(points) < 3 else _after_gaps(signature, points)


def visible_strokes(signature: Trajectory) -> list[Indices]:
    """The points of each stroke."""
    points, starts = inked_points(signature)
    return np.split(points, starts) if len(points) else []


def _after_gaps(signature: Trajectory, points: Indices) -> Indices:
    clock = _recorded_clock(or_absent(signature.t), points)
    waits = clock[1:] - clock[:-1]
    gaps = waits > _GAP_IN_TIME * TICK
    if gaps.any():
        lengths = np.abs(np.diff(signature.places[points]))
        gaps &= waits > _GAP_IN_TIME * np.median(waits)
        gaps &= lengths > _GAP_IN_PLACE * np.median(lengths)
    return gaps.nonzero()[0] + 1


@short_kernel
def _measured(x: Floats, y: Floats, t: Floats, down: Mask) -> tuple[Indices, Indices]:
    """As `_marked`, but without the points that times `t` show to be filled in."""
    points, starts = _marked(down)
    if len(t):
        kept = _filled_in(x, y, _recorded_clock(t, np.arange(len(t))))
        for i in range(len(kept)):
            kept[i] = down[i] and not kept[i]
        measured = _marked(kept)
        if 4 * len(measured[0]) > len(points):  # or else a program drew it, from straight lines
            return measured
    return points, starts


@inlined
def _marked(down: Mask) -> tuple[Indices, Indices]:
    """The points in contact, and the places among them that follow one that is not."""
    points, starts, count, lifts = np.empty(len(down), np.intp), np.empty(len(down), np.intp), 0, 0
    for i in range(len(down)):
        if down[i]:
            if count and not down[i - 1]:
                starts[lifts], lifts = count, lifts + 1
            points[count], count = i, count + 1
    return points[:count], starts[:lifts].copy()


@short_kernel
def _played(
    x: Floats, y: Floats, t: Floats, points: Indices, starts: Indices
) -> tuple[Floats, Mask, float]:
    """A `Timeline`'s clock and joins, and the seconds in the air."""
    clock, joined, steps = (
        _recorded_clock(t, points),
        np.ones(len(points), np.bool_),
        len(points) - 1,
    )
    joined[-1] = False
    for start in starts:
        joined[start - 1] = False
    waits, lengths, middles = np.empty(steps), np.empty(steps), np.empty(steps, np.complex128)
    in_air, in_ink, inked = 0.0, 0.0, 0.0
    for k in range(steps):
        a, b = points[k], points[k + 1]
        step = complex(x[b] - x[a], y[b] - y[a])
        waits[k], lengths[k] = clock[k + 1] - clock[k], length(step)
        middles[k] = complex(x[a] - x[points[0]], y[a] - y[points[0]]) + 0.5 * step
        if joined[k]:
            in_ink, inked = in_ink + waits[k], inked + lengths[k]
        else:
            in_air += waits[k]

    pace = in_ink / (inked or 1.0)
    if not in_ink:
        pace = TICKS_A_RADIUS * TICK / _radius(middles, lengths, joined)
    for k in range(steps):
        wait = waits[k] if in_ink else pace * lengths[k]
        if not joined[k]:
            jump = 1 + _LIFT_GROWTH * math.sqrt(lengths[k] * pace / TICK) * (inked > 0)
            wait = TICK * np.rint(min(jump, _LONGEST_LIFT))
        clock[k + 1] = clock[k] + wait
    haste = min(1, _MOST_TICKS * TICK / clock[-1])
    for k in range(len(clock)):
        clock[k] = np.rint(clock[k] * haste)
    return clock, joined, in_air / MICROSECONDS


@inlined
def _radius(middles: Points, lengths: Floats, joined: Mask) -> float:
    """Of straight pieces of ink."""
    weights, along = np.empty(len(lengths)), 0.0
    for k in range(len(lengths)):
        weights[k] = lengths[k] * (joined[k] + 1e-9)
        along += weights[k] * lengths[k] ** 2 / 12
    return math.sqrt(standardise(middles, weights) ** 2 + along / (sum(weights) or 1.0))


@inlined
def _filled_in(x: Floats, y: Floats, clock: Floats) -> Mask:
    """The points that a resampler put into a lift: a long run, exactly straight and even.

    Whole pixels make such runs too, but only with steps of a few times the smallest bend.
    """
    places = np.empty(len(x), np.complex128)
    for i in range(len(x)):
        places[i] = complex(x[i], y[i])
    bent, finest = np.zeros(len(places), np.bool_), np.inf
    for i in range(1, len(places) - 1):
        step = places[i + 1] - places[i]
        bend, exact = step - (places[i] - places[i - 1]), _EXACT * (abs(step.real) + abs(step.imag))
        for size in (abs(bend.real), abs(bend.imag)):
            if size > exact:
                bent[i], finest = True, min(finest, size)

    filled, begin = np.zeros(len(places), np.bool_), 0
    for end in range(1, len(places)):
        if bent[end] or end == len(places) - 1:
            is_long = end - begin > 1 and clock[end] - clock[begin] >= _SHORTEST_FILLING
            if is_long and abs(places[end] - places[end - 1]) > _COARSE_GRID * finest:
                filled[begin : end + 1] = True
            begin = end
    return filled


@short_kernel
def _recorded_clock(t: Floats, points: Indices) -> Floats:
    """All 0 if the times are absent."""
    clock = np.zeros(len(points))
    for k in range(1, len(points) if len(t) else 0):
        clock[k] = max(clock[k - 1], np.rint((t[points[k]] - t[points[0]]) * MICROSECONDS))
    return clock
