"""What web pages record: signature_pad's `toData()`, and lists of Pointer Events. y points down."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paraph.errors import FileError, SignatureError
from paraph.formats.column_names import Column, find_columns
from paraph.formats.columns import from_columns
from paraph.formats.hints import Hints
from paraph.formats.strokes import numbered, require_points
from paraph.signature import Trajectory

# These repeat the position of the event before them, or have none.
_NO_MOVEMENT = ("over", "enter", "out", "leave", "capture", "click")
_FEW_POINTS, _QUICKEST_MS = 10, 0.25


def from_signature_pad(groups: Sequence[Any], source: str | None, hints: Hints) -> Trajectory:
    """Releases 2 to 5. An eraser's strokes are left out."""
    strokes: list[Any] = [
        group.get("points") if isinstance(group, dict) else group
        for group in groups
        if not (isinstance(group, dict) and group.get("compositeoperation") == "destination-out")
    ]
    if not all(isinstance(stroke, list) for stroke in strokes):
        raise FileError("each stroke from signature_pad must have a list of points")
    stroke = numbered([len(each) for each in strokes])
    known = {"stroke": stroke, "pen_down": np.ones(len(stroke))}
    return _from_points([point for each in strokes for point in each], known, source, hints)


def from_events(events: Sequence[Any], source: str | None, hints: Hints) -> Trajectory:
    """Of several pointers, such as a pen and a resting palm, only the one that writes counts."""
    _require_objects(events)
    has_pen = any(event.get("pointertype") == "pen" for event in events)
    kept = [
        event
        for event in events
        if event.get("isprimary") is not False
        and not (has_pen and event.get("pointertype", "pen") != "pen")
        and not str(event.get("type")).endswith(_NO_MOVEMENT)
    ]
    return _from_points(kept, {}, source, hints)


def _from_points(
    points: Sequence[Any], known: dict[str, Any], source: str | None, hints: Hints
) -> Trajectory:
    require_points(len(points))
    _require_objects(points)
    keys = list(points[0])
    columns = find_columns(keys)
    if not {"x", "y"} <= set(columns):
        raise FileError("each point must have x and y, or clientX and clientY")
    cells: dict[str, Any] = {
        r: [p.get(keys[c.position]) for p in points] for r, c in columns.items()
    }
    # A mouse or a finger reports one pressure while down, and 0 as it lifts.
    has_strokes = bool(known) or "event" in cells
    if has_strokes and len({str(value) for value in cells.get("pressure", ()) if value}) < 2:
        cells.pop("pressure", None)
    unit = hints.time_unit or (_unit_of(cells.get("t", ())) if has_strokes else None)
    columns |= {role: Column(0, "", role) for role in known}
    try:
        return from_columns(cells | known, columns, y_down=True, time_unit=unit, source=source)
    except SignatureError as error:
        if error.point is not None and "point" not in error.cause:
            error.cause += f" at point {error.point + 1}"
        raise


def _unit_of(times: Sequence[Any]) -> str:
    """Browsers count milliseconds. Steps too small for any device mean that an app used seconds."""
    if len(times) > _FEW_POINTS and all(isinstance(each, float) for each in (times[0], times[-1])):
        return "s" if 0 < (times[-1] - times[0]) / len(times) < _QUICKEST_MS else "ms"
    return "ms"


def _require_objects(points: Sequence[Any]) -> None:
    if not all(isinstance(point, dict) for point in points):
        raise FileError("each point must be an object, with x and y")
