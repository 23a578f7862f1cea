"""Simulates poorer devices from good pen data."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats
from paraph.signature import Trajectory

_JITTER = 0.002
# The signature fills this box of CSS pixels, as on a phone held sideways.
_WIDTH, _HEIGHT = 400, 200
# signature_pad's defaults: points closer than these to the last one are dropped.
_THROTTLE, _LEAST_DISTANCE = 0.016, 5


def resampled(signature: Trajectory, rate: float, phase: float = 0.0) -> Trajectory:
    """At `rate` Hz by straight lines, from `phase` of a step on. The signature must have times.

    A point is down if both its neighbours were, so strokes lose a little at each end.
    """
    assert signature.t is not None
    t = np.maximum.accumulate(signature.t)
    at = np.arange(t[0] + phase / rate, t[-1], 1 / rate)
    return sampled_at(signature, at, np.interp(at, t, signature.pen_down) == 1)


def sampled_at(signature: Trajectory, at: Floats, down: ArrayLike) -> Trajectory:
    assert signature.t is not None
    t = np.maximum.accumulate(signature.t)
    channels = {
        name: np.interp(at, t, values)
        for name in ("x", "y", "pressure", "azimuth", "altitude")
        if (values := getattr(signature, name)) is not None
    }
    return replace(signature, t=at, pen_down=np.asarray(down), **channels)


def as_in_browser(
    signature: Trajectory, random: np.random.Generator, rate: float = 60
) -> Trajectory:
    """As a finger on a web page: at `rate` Hz with jitter, whole pixels, and thinned.

    Pressure, tilt, the device's name and points in the air are lost.
    The signature must have times, and be no trivial mark.
    """
    assert signature.t is not None
    inked = signature.pen_down
    t = np.maximum.accumulate(signature.t - signature.t[0])
    places = signature.places
    places /= max(np.ptp(places[inked].real) / _WIDTH, np.ptp(places[inked].imag) / _HEIGHT)

    rows: list[tuple[float, float, float, bool]] = []
    for stroke in signature.strokes:
        begin, end = t[stroke[[0, -1]]]
        frames = np.hstack([begin, np.arange(begin + random.random() / rate, end, 1 / rate), end])
        seen = np.interp(frames, t[stroke], places[stroke]).round().tolist()
        # The clock is read when the handler runs, a little after the touch.
        stamps = (frames + np.abs(random.normal(0, _JITTER, len(frames)))).round(3).tolist()
        last, last_time = seen[0], stamps[0]
        if rows:
            rows.append((last.real, last.imag, last_time, False))
        rows.append((last.real, last.imag, last_time, True))
        for index, (place, stamp) in enumerate(zip(seen, stamps, strict=True)):
            is_due = stamp - last_time >= _THROTTLE or index == len(seen) - 1
            if is_due and abs(place - last) > _LEAST_DISTANCE:
                rows.append((place.real, place.imag, stamp, True))
                last, last_time = place, stamp
    x, y, times, down = np.transpose(rows)
    return Trajectory(x, y, times, pen_down=down, source=signature.source)
