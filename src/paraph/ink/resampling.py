"""A signature at an even rate, from the pen's first touch to its last."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.ink.interpolation import monotone_cubic
from paraph.limits import MAX_SECONDS
from paraph.signature import Trajectory

RATE = 100
_MICROSECONDS = 1_000_000
_TICK = _MICROSECONDS // RATE
_LEAST_GAP = 0.4 * _TICK


class Samples(NamedTuple):
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    pressure: NDArray[np.float64] | None


def resample(signature: Trajectory) -> Samples:
    """Sample at `RATE` Hz. Where nothing was recorded, a lift is a smooth curve with pressure 0.

    The signature must hold some ink.
    """
    inked = np.flatnonzero(signature.pen_down)
    span = slice(inked[0], inked[-1] + 1)
    clock = _clock(None if signature.t is None else signature.t[span], span.stop - span.start)
    ticks = np.arange(0, clock[-1] + 1, _TICK)

    pressure = None
    if signature.pressure is not None and signature.has_pressure:
        down = signature.pen_down[span]
        before, after = clock.searchsorted(ticks, "right") - 1, clock.searchsorted(ticks)
        pressure = np.interp(ticks, clock, signature.pressure[span]) * (down[before] & down[after])
    # Points that arrive in a burst carry the time of their delivery, and would read as a jerk.
    x, y = (
        monotone_cubic(ticks, clock, axis[span], _LEAST_GAP) for axis in (signature.x, signature.y)
    )
    return Samples(x, y, pressure)


def _clock(t: NDArray[np.float64] | None, count: int) -> NDArray[np.float64]:
    """Whole microseconds that never step back, so that the clock's origin changes nothing."""
    if t is not None:
        clock = np.maximum.accumulate(np.rint((t - t[0]) * _MICROSECONDS))
        if clock[-1] > 0:
            return clock
    step = min(_TICK, MAX_SECONDS * _MICROSECONDS // count)
    return np.arange(count, dtype=np.float64) * step
