"""Builds a trajectory for the formats that record strokes, and nothing in the air."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats, Indices
from paraph.errors import FileError
from paraph.limits import MAX_POINTS
from paraph.signature import Trajectory


def with_lifts(
    channels: Mapping[str, Any], stroke: ArrayLike, source: str | None, device: str | None = None
) -> Trajectory:
    """Wherever the `stroke` of the points changes under the pen, the last point is repeated up."""
    whole, numbers = Trajectory(**channels, device=device, source=source), np.asarray(stroke)
    ends = np.flatnonzero((numbers[1:] != numbers[:-1]) & whole.pen_down[1:] & whole.pen_down[:-1])
    if len(ends) == 0:
        return whole
    points = np.insert(np.arange(len(whole)), ends + 1, ends)
    lifted = {name: getattr(whole, name)[points] for name in {*channels, "pen_down"}}
    lifted["pen_down"][ends + 1 + np.arange(len(ends))] = False
    return Trajectory(**lifted, device=device, source=source)


def numbered(lengths: ArrayLike) -> Indices:
    """Each point's stroke, for strokes of these lengths."""
    counts = np.asarray(lengths, np.intp)
    require_points(int(counts.sum()))
    return np.repeat(np.arange(len(counts)), counts)


def require_points(count: int) -> None:
    if count == 0:
        raise FileError("holds no points; nothing was signed")
    if count > MAX_POINTS:
        raise FileError(f"holds more than the limit of {MAX_POINTS:,} points")


def pen_angles(tilt_x: ArrayLike, tilt_y: ArrayLike) -> dict[str, Floats]:
    """Azimuth and altitude from the two tilts, all in degrees, as Pointer Events relate them."""
    x, y = np.asarray(tilt_x, np.float64), np.asarray(tilt_y, np.float64)
    if not (np.abs([x, y]) <= 90).all():
        return {}
    shadow = np.tan(np.radians(x)) + 1j * np.tan(np.radians(y))
    altitude = np.degrees(np.arctan2(1, np.abs(shadow)))
    return {"azimuth": np.angle(shadow, deg=True) % 360, "altitude": altitude}
