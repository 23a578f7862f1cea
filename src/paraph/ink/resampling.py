"""A signature at an even rate, from the pen's first touch to its last."""

import math

import numpy as np

from paraph._support.arrays import Floats, Indices, Mask, Points
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import or_absent
from paraph.ink.interpolation import linear, monotone_cubic
from paraph.ink.timing import TICK, Timeline, as_recorded
from paraph.signature import Trajectory

_LEAST_GAP = 0.4 * TICK


class Samples:
    """A signature at 100 Hz. Where nothing was recorded, a lift is a smooth curve.

    The signature must hold some ink. `pressure` is 0 in the air. `tilt` is the shadow that a pen of
    length 1 casts from above, as x + iy, so it never wraps. Either is empty if it was not recorded.
    """

    def __init__(self, signature: Trajectory, timeline: Timeline | None = None) -> None:
        self.x, self.y, self.contact, self.pressure, self.tilt = _resampled(
            *(timeline or as_recorded(signature)),
            signature.x,
            signature.y,
            signature.pen_down,
            or_absent(signature.pressure),
            or_absent(signature.azimuth),
            or_absent(signature.altitude),
        )

    @property
    def ink(self) -> Indices:
        """The samples in contact, of which there is at least one."""
        return np.flatnonzero(self.contact)


@short_kernel
def _resampled(
    points: Indices,
    clock: Floats,
    joined: Mask,
    x: Floats,
    y: Floats,
    down: Mask,
    pressure: Floats,
    azimuth: Floats,
    altitude: Floats,
) -> tuple[Floats, Floats, Mask, Floats, Points]:
    count = int(clock[-1] // TICK) + 1
    ticks, contact, before, after = np.empty(count), np.empty(count, np.bool_), 0, 0
    for i in range(count):
        ticks[i] = i * TICK
        while before + 1 < len(clock) and clock[before + 1] <= ticks[i]:
            before += 1
        while clock[after] < ticks[i]:
            after += 1
        contact[i] = (
            joined[before] if after > before else down[points[before]] & down[points[after]]
        )
    contact[0] = True  # even if a point in the air shares the time of the first touch

    pressed = linear(ticks[: count if len(pressure) else 0], clock, _taken(pressure, points))
    for i in range(len(pressed)):
        pressed[i] *= contact[i]
    shadows = np.empty(len(points) if len(azimuth) and len(altitude) else 0, np.complex128)
    for k in range(len(shadows)):
        around, up = math.radians(azimuth[points[k]]), math.radians(altitude[points[k]])
        shadows[k] = math.cos(up) * complex(math.cos(around), math.sin(around))
    # Points that arrive in a burst carry the time of their delivery, and would read as a jerk.
    return (
        monotone_cubic(ticks, clock, _taken(x, points), _LEAST_GAP),
        monotone_cubic(ticks, clock, _taken(y, points), _LEAST_GAP),
        contact,
        pressed,
        linear(ticks[: count if len(shadows) else 0], clock, shadows),
    )


@inlined
def _taken(channel: Floats, points: Indices) -> Floats:
    taken = np.empty(len(points) if len(channel) else 0)
    for k in range(len(taken)):
        taken[k] = channel[points[k]]
    return taken
