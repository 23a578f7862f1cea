"""How a signature was written, in the terms that the default method compares.

Points in the plane are complex numbers, so that turning a signature is one multiplication.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Mask, Points
from paraph._support.caching import per_signature
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import length, standardise
from paraph.ink.channels import channels_of
from paraph.ink.filters import DIFFERENCE, SMOOTHING, VELOCITY, filtered, gaussian, straying
from paraph.ink.interpolation import linear
from paraph.ink.resampling import Samples
from paraph.ink.timing import TICKS_A_RADIUS, strokes_only
from paraph.signature import Trajectory

# Velocity and contact are at 100 Hz. All else is in frames, of this many samples.
STRIDE = 2
_SHARP_VELOCITY = np.convolve(gaussian(1.0), DIFFERENCE)
_DRIFT = gaussian(12)
_OUTLINE_POINTS = 64
# These keep a nearly constant pressure, or the absence of lifts, from being magnified.
_LEAST_PRESSURE_SPREAD, _LEAST_PRESSURE_CHANGE, _LEAST_SECONDS_IN_AIR = 0.02, 0.001, 0.1
_TINY = 1e-9


class Motion(NamedTuple):
    """Only `log_size` and the last column of `pressure` depend on units, and by a constant.

    `pressure` has the columns pattern, change and level.
    `outline` is the path at even steps of length, centred, and of length 1 as a vector.
    `log_pace` is above 0 if the ink took longer than it would when played without its clock.
    """

    velocity: Points
    contact: Floats
    place: Points
    pressure: Floats | None
    tilt: Points | None
    outline: Points
    log_size: float
    log_pauses: float
    log_pace: float


def motion(signature: Trajectory, *, timed: bool) -> Motion:
    """Unless `timed`, the signature's clock is ignored. It must be no trivial mark."""
    return (_timed if timed else _untimed)(signature)


def slowness(motion: Motion) -> float:
    """The log of how far the pen strays from its moving average, in mean steps.

    It is low for a fluent hand, and levels off at about twice the usual signing time.
    """
    return math.log(straying(motion.velocity.cumsum(), _DRIFT) + _TINY)


def _motion(signature: Trajectory, *, timed: bool) -> Motion:
    timeline, seconds_in_air = strokes_only(signature, timed=timed)
    samples, channels = Samples(signature, timeline), channels_of(signature)
    velocity, contact, place, outline, size, pace = _movement(samples.x, samples.y, samples.contact)
    return Motion(
        velocity=velocity,
        contact=contact,
        place=place[::STRIDE].copy(),
        pressure=_pressure(samples.pressure, samples.contact) if channels.pressure else None,
        tilt=samples.tilt[::STRIDE].copy() if channels.tilt else None,
        outline=outline,
        log_size=math.log(size),
        log_pauses=math.log(seconds_in_air + _LEAST_SECONDS_IN_AIR),
        log_pace=math.log(pace * size / TICKS_A_RADIUS),
    )


@short_kernel
def _movement(
    x: Floats, y: Floats, down: Mask
) -> tuple[Points, Floats, Points, Points, float, float]:
    """Velocity, contact, place and outline; the size; and the samples that a unit of ink takes."""
    place, contact = np.empty(len(x), np.complex128), np.empty(len(x))
    for i in range(len(x)):
        place[i], contact[i] = complex(x[i] - x[0], y[i] - y[0]), down[i]
    velocity = filtered(place, _SHARP_VELOCITY)
    inked, travelled, way = np.empty(len(x)), np.empty(len(x)), 0.0
    for i in range(len(x)):
        speed = length(velocity[i])
        inked[i], way = speed * (contact[i] + _TINY), way + speed
        travelled[i] = way
    size, pace = standardise(place, inked), sum(contact) / (sum(inked) or 1.0)
    for i in range(len(x)):
        velocity[i] *= pace

    steps = np.empty(_OUTLINE_POINTS)
    for k in range(_OUTLINE_POINTS):
        steps[k] = way * k / (_OUTLINE_POINTS - 1)
    outline = linear(steps, travelled, place)
    standardise(outline, np.ones(_OUTLINE_POINTS))
    for k in range(_OUTLINE_POINTS):
        outline[k] *= _OUTLINE_POINTS**-0.5
    return velocity, filtered(contact, SMOOTHING), place, outline, size, pace


@short_kernel
def _pressure(pressure: Floats, down: Mask) -> Floats:
    ticks, ink, pressed = np.empty(len(down)), np.empty(len(down)), np.empty(len(down))
    count, total = 0, 0.0
    for i in range(len(down)):
        ticks[i] = i
        if down[i]:
            ink[count], pressed[count] = i, pressure[i]
            count, total = count + 1, total + abs(pressure[i])
    usual = total / count or 1.0
    for k in range(count):
        pressed[k] = pressed[k] / usual - 1
    # Lifts are bridged, as the descriptor has already judged them.
    bridged = linear(ticks, ink[:count], pressed[:count])
    relative, change = filtered(bridged, SMOOTHING), filtered(bridged, VELOCITY)
    spread = _magnitude(relative) + _LEAST_PRESSURE_SPREAD
    usual_change, level = _magnitude(change) + _LEAST_PRESSURE_CHANGE, math.log(usual)
    columns = np.empty((-(-len(down) // STRIDE), 3))
    for frame, i in enumerate(range(0, len(down), STRIDE)):
        columns[frame, 0], columns[frame, 1] = relative[i] / spread, change[i] / usual_change
        columns[frame, 2] = relative[i] + level
    return columns


@inlined
def _magnitude(signal: Floats) -> float:
    total = 0.0
    for value in signal:
        total += value * value
    return math.sqrt(total / len(signal))


_timed, _untimed = (per_signature(partial(_motion, timed=timed)) for timed in (True, False))
