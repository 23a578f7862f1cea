"""The JSON of pads that keep positions and no time. y points down."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paraph.errors import FileError
from paraph.formats.cells import numbers
from paraph.formats.strokes import require_points, with_lifts
from paraph.signature import Trajectory


def is_flutter(first: Any) -> bool:
    return isinstance(first, list) and first[2:3] in (["tap"], ["move"])


def from_flutter(points: Sequence[Any], source: str | None) -> Trajectory:
    """Flutter's signature package: `[x, y, "tap" or "move"]`. A tap also marks each lift."""
    if not all(map(is_flutter, points)):
        raise FileError('each point must be [x, y, "tap" or "move"]')
    x, y = (numbers([point[axis] for point in points], "xy"[axis]) for axis in (0, 1))
    taps = np.array([point[2] == "tap" for point in points])
    kept = ~(taps & np.append(False, (np.diff(x) == 0) & (np.diff(y) == 0)))
    return with_lifts({"x": x[kept], "y": -y[kept]}, taps[kept].cumsum(), source)


def from_segments(segments: Sequence[Any], source: str | None) -> Trajectory:
    """Signature Pad for jQuery: lines from `mx`, `my` to `lx`, `ly`."""
    require_points(len(segments))
    if not all(isinstance(each, dict) for each in segments):
        raise FileError("each segment must have lx, ly, mx and my")
    mx, my, lx, ly = (
        numbers([each.get(key) for each in segments], key) for key in ("mx", "my", "lx", "ly")
    )
    return from_pieces(np.column_stack([mx + 1j * my, lx + 1j * ly]).tolist(), source)


def from_pieces(pieces: Sequence[Sequence[complex]], source: str | None) -> Trajectory:
    """A piece that starts where the last one ended continues its stroke."""
    places, stroke = list[complex](), list[int]()
    for piece in pieces:
        continues = bool(places) and abs(piece[0] - places[-1]) < 1e-6
        places += piece[continues:]
        stroke += [(stroke[-1] if stroke else 0) + (not continues)] * (len(piece) - continues)
    require_points(len(places))
    return with_lifts({"x": np.real(places), "y": -np.imag(places)}, stroke, source)
