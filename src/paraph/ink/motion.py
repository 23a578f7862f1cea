"""How a signature was written, in the terms that the default method compares.

Points in the plane are complex numbers, so that turning a signature is one multiplication.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph._support.caching import per_signature
from paraph.ink.channels import channels_of
from paraph.ink.filters import DIFFERENCE, SMOOTHING, VELOCITY, filtered, gaussian
from paraph.ink.resampling import Samples
from paraph.ink.timing import TICKS_A_RADIUS, strokes_only
from paraph.signature import Trajectory

# Velocity and contact are at 100 Hz. All else is in frames, of this many samples.
STRIDE = 2
_SHARP_VELOCITY = np.convolve(gaussian(1.0), DIFFERENCE)
_DRIFT = gaussian(12)
_OUTLINE = np.linspace(0, 1, 64)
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
    path = motion.velocity.cumsum()
    return math.log(np.abs(path - filtered(path, _DRIFT)).mean() + _TINY)


def _motion(signature: Trajectory, *, timed: bool) -> Motion:
    timeline, seconds_in_air = strokes_only(signature, timed=timed)
    samples = Samples(signature, timeline)
    place = samples.x + 1j * samples.y
    place -= place[0]
    velocity = filtered(place, _SHARP_VELOCITY)
    speed, contact = np.abs(velocity), samples.contact
    inked = speed * (contact + _TINY)
    length = inked.sum() or 1.0
    place -= inked @ place / length
    size = math.sqrt(inked @ np.abs(place) ** 2 / length) or 1.0
    place /= size

    travelled = speed.cumsum()
    outline = np.interp(_OUTLINE * travelled[-1], travelled, place)
    outline -= outline.sum() / len(outline)
    channels = channels_of(signature)
    return Motion(
        velocity=velocity * (contact.sum() / length),
        contact=filtered(contact.astype(np.float64), SMOOTHING),
        place=place[::STRIDE],
        pressure=_pressure(samples)[:, ::STRIDE].T if channels.pressure else None,
        tilt=samples.tilt[::STRIDE] if channels.tilt else None,
        outline=outline / (math.sqrt(np.vdot(outline, outline).real) or 1.0),
        log_size=math.log(size),
        log_pauses=math.log(seconds_in_air + _LEAST_SECONDS_IN_AIR),
        log_pace=math.log(contact.sum() * size / length / TICKS_A_RADIUS),
    )


def _pressure(samples: Samples) -> Floats:
    ink = samples.ink
    pressed = samples.pressure[ink]
    usual = np.abs(pressed).sum() / len(ink) or 1.0
    # Lifts are bridged, as the descriptor has already judged them.
    bridged = np.interp(np.arange(len(samples.x)), ink, pressed / usual - 1)
    relative, change = filtered(bridged, SMOOTHING), filtered(bridged, VELOCITY)
    return np.array(
        [
            relative / (_magnitude(relative) + _LEAST_PRESSURE_SPREAD),
            change / (_magnitude(change) + _LEAST_PRESSURE_CHANGE),
            relative + math.log(usual),
        ]
    )


def _magnitude(signal: Floats) -> float:
    return math.sqrt(signal @ signal / len(signal))


_timed, _untimed = (per_signature(partial(_motion, timed=timed)) for timed in (True, False))
