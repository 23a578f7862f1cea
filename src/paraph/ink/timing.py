"""Which points of a signature to follow, and on what clock."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Mask, Points
from paraph._support.compiling import kernel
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
    inked = np.flatnonzero(signature.pen_down)
    points = np.arange(inked[0], inked[-1] + 1)
    down = signature.pen_down[points]
    clock = _recorded_clock(signature, points)
    if clock[-1] == 0:
        clock = (points - points[0]) * float(min(TICK, MAX_SECONDS * MICROSECONDS // len(points)))
    return Timeline(points, clock, np.append(down[:-1] & down[1:], False))


def strokes_only(signature: Trajectory, *, timed: bool) -> tuple[Timeline, float]:
    """The ink, with each lift as one short jump; and the seconds really spent in the air.

    Devices differ most in what they record of lifts, so a jump's time follows from its length.
    Unless `timed`, the pen moves at one speed throughout.
    """
    points = np.flatnonzero(signature.pen_down)
    places = signature.places
    if signature.t is not None:
        filled = _filled_in(places, _recorded_clock(signature, np.arange(len(places))))
        measured = points[~filled[points]]
        if 4 * len(measured) > len(points):  # or else a program drew it, from straight lines
            points = measured
    places = places[points]
    lengths = np.abs(places[1:] - places[:-1])
    clock = _recorded_clock(signature, points)
    waits = (clock[1:] - clock[:-1]) * timed
    lifted = points[1:] - points[:-1] > 1
    if timed and not lifted.any():
        lifted = _gaps(waits, lengths)

    inked = ~lifted
    seconds_in_air = float(waits @ lifted) / MICROSECONDS
    if not waits @ inked:
        weights = lengths * inked + 1e-9 * lengths
        middles = (places[1:] + places[:-1]) / 2 - places[0]
        middles -= np.average(middles, weights=weights)
        radius = np.sqrt(np.average(np.abs(middles) ** 2 + lengths**2 / 12, weights=weights))
        waits = lengths * (TICKS_A_RADIUS * TICK / radius)
    ticks_a_unit = (waits @ inked) / ((lengths @ inked) or 1.0) / TICK
    jumps = 1 + _LIFT_GROWTH * np.sqrt(lengths[lifted] * ticks_a_unit)
    waits[lifted] = TICK * np.minimum(jumps, _LONGEST_LIFT).round()
    waits.cumsum(out=clock[1:])
    clock *= min(1, _MOST_TICKS * TICK / clock[-1])
    return Timeline(points, clock.round(), np.append(inked, False)), seconds_in_air


def inked_points(signature: Trajectory) -> tuple[Indices, Indices]:
    """The points in contact, and the places among them at which a stroke starts after a lift.

    Where no lift is marked, gaps show them.
    """
    points = np.flatnonzero(signature.pen_down)
    lifted = points[1:] - points[:-1] > 1
    if len(points) > 2 and not lifted.any():
        lengths = np.abs(np.diff(signature.places[points]))
        lifted = _gaps(np.diff(_recorded_clock(signature, points)), lengths)
    return points, np.flatnonzero(lifted) + 1


def visible_strokes(signature: Trajectory) -> list[Indices]:
    """The points of each stroke."""
    points, starts = inked_points(signature)
    return np.split(points, starts) if len(points) else []


def _gaps(waits: Floats, lengths: Floats) -> Mask:
    gaps = waits > _GAP_IN_TIME * max(float(np.median(waits)), TICK)
    if gaps.any():
        gaps &= lengths > _GAP_IN_PLACE * np.median(lengths)
    return gaps


@kernel
def _filled_in(places: Points, clock: Floats) -> Mask:
    """The points that a resampler put into a lift: a long run, exactly straight and even.

    Whole pixels make such runs too, but only with steps of a few times the smallest bend.
    """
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


def _recorded_clock(signature: Trajectory, points: Indices) -> Floats:
    if signature.t is None:
        return np.zeros(len(points))
    t = signature.t[points]
    return np.maximum.accumulate(np.rint((t - t[0]) * MICROSECONDS))
