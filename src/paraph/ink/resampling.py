"""A signature at an even rate, from the pen's first touch to its last."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats, Indices, Mask, Points
from paraph.ink.filters import Number
from paraph.ink.interpolation import monotone_cubic
from paraph.ink.timing import TICK, Timeline, as_recorded
from paraph.signature import Trajectory

_LEAST_GAP = 0.4 * TICK


class Samples:
    """A signature at 100 Hz. Where nothing was recorded, a lift is a smooth curve.

    The signature must hold some ink, and the channels that are asked for.
    """

    def __init__(self, signature: Trajectory, timeline: Timeline | None = None) -> None:
        self._signature = signature
        self._points, self._clock, self._joined = timeline or as_recorded(signature)
        self._ticks = np.arange(0, self._clock[-1] + 1, TICK)
        # Points that arrive in a burst carry the time of their delivery, and would read as a jerk.
        self.x, self.y = (
            monotone_cubic(self._ticks, self._clock, axis.take(self._points), _LEAST_GAP)
            for axis in (signature.x, signature.y)
        )

    @cached_property
    def contact(self) -> Mask:
        before = self._clock.searchsorted(self._ticks, "right") - 1
        after, down = self._clock.searchsorted(self._ticks), self._signature.pen_down[self._points]
        contact = np.where(after > before, self._joined[before], down[before] & down[after])
        contact[0] = True  # even if a point in the air shares the time of the first touch
        return np.asarray(contact)

    @property
    def ink(self) -> Indices:
        """The samples in contact, of which there is at least one."""
        return np.flatnonzero(self.contact)

    @property
    def pressure(self) -> Floats:
        """0 in the air."""
        assert self._signature.pressure is not None
        return self._linear(self._signature.pressure) * self.contact

    @property
    def tilt(self) -> Points:
        """The shadow that a pen of length 1 casts from above, as x + iy. It never wraps."""
        azimuth, altitude = self._signature.azimuth, self._signature.altitude
        assert azimuth is not None
        assert altitude is not None
        return self._linear(np.cos(np.radians(altitude)) * np.exp(1j * np.radians(azimuth)))

    def _linear(self, values: NDArray[Number]) -> NDArray[Number]:
        return np.asarray(np.interp(self._ticks, self._clock, values[self._points]), values.dtype)
