"""A signature at an even rate, from the pen's first touch to its last."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraph.ink.interpolation import monotone_cubic
from paraph.limits import MAX_SECONDS
from paraph.signature import Trajectory

_Floats = NDArray[np.float64]

RATE = 100
_MICROSECONDS = 1_000_000
_TICK = _MICROSECONDS // RATE
_LEAST_GAP = 0.4 * _TICK


class Samples:
    """A signature at `RATE` Hz. Where nothing was recorded, a lift is a smooth curve.

    The signature must hold some ink, and the channels that are asked for.
    """

    def __init__(self, signature: Trajectory) -> None:
        inked = np.flatnonzero(signature.pen_down)
        self._signature = signature
        self._span = span = slice(inked[0], inked[-1] + 1)
        t = None if signature.t is None else signature.t[span]
        self._clock = _clock(t, span.stop - span.start)
        self._ticks = np.arange(0, self._clock[-1] + 1, _TICK)
        # Points that arrive in a burst carry the time of their delivery, and would read as a jerk.
        self.x, self.y = (
            monotone_cubic(self._ticks, self._clock, axis[span], _LEAST_GAP)
            for axis in (signature.x, signature.y)
        )

    @cached_property
    def contact(self) -> NDArray[np.bool_]:
        down, clock = self._signature.pen_down[self._span], self._clock
        before, after = (
            clock.searchsorted(self._ticks, "right") - 1,
            clock.searchsorted(self._ticks),
        )
        contact = down[before] & down[after]
        contact[0] = True  # even if a point in the air shares the time of the first touch
        return contact

    @property
    def ink(self) -> NDArray[np.intp]:
        """The samples in contact, of which there is at least one."""
        return np.flatnonzero(self.contact)

    @property
    def pressure(self) -> _Floats:
        """0 in the air."""
        return self._linear(self._signature.pressure) * self.contact

    @property
    def tilt(self) -> tuple[_Floats, _Floats]:
        """The shadow that a pen of length 1 casts from above. Unlike azimuth, it never wraps."""
        azimuth, altitude = self._signature.azimuth, self._signature.altitude
        assert azimuth is not None
        assert altitude is not None
        length, angle = np.cos(np.radians(altitude)), np.radians(azimuth)
        return self._linear(length * np.cos(angle)), self._linear(length * np.sin(angle))

    def _linear(self, values: _Floats | None) -> _Floats:
        assert values is not None
        return np.asarray(np.interp(self._ticks, self._clock, values[self._span]), np.float64)


def _clock(t: _Floats | None, count: int) -> _Floats:
    """Whole microseconds that never step back, so that the clock's origin changes nothing."""
    if t is not None:
        clock = np.maximum.accumulate(np.rint((t - t[0]) * _MICROSECONDS))
        if clock[-1] > 0:
            return clock
    step = min(_TICK, MAX_SECONDS * _MICROSECONDS // count)
    return np.arange(count, dtype=np.float64) * step
