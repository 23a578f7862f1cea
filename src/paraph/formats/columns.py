"""Named columns to a trajectory, whether they come from a table, a data frame or events."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats
from paraph._support.spreadsheets import from_cell
from paraph.errors import FileError, SignatureError
from paraph.formats import clocks
from paraph.formats.cells import Cells, is_empty, numbers, truths
from paraph.formats.column_names import Column
from paraph.formats.hints import TIME_UNITS
from paraph.formats.strokes import pen_angles, require_points, with_lifts
from paraph.signature import Trajectory

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, "m": 1000.0, "pt": 25.4 / 72, "pc": 25.4 / 6}
_ANGLES = ("azimuth", "altitude", "tilt_x", "tilt_y")
# A column of one of these names may as well name the pen, the file or the person.
_MAY_BE_A_LABEL = ("pen", "touch", "contact", "button", "f", "p")
_TOUCH = re.compile(r"(down|start|begin|began)$")
_ANDROID = {"0": "down", "1": "up", "3": "cancel"}
_LIFT = re.compile(r"(up|end|ended|cancel)$")


def from_columns(
    cells: Mapping[str, Cells],
    columns: Mapping[str, Column],
    *,
    y_down: bool,
    time_unit: str | None,
    source: str | None,
) -> Trajectory:
    """`cells` and `columns` are by role, and have x and y. An error's `point` is the row."""
    require_points(len(cells["x"]))
    held = {role: each for role, each in cells.items() if _holds(role, columns[role], each)}
    if actions := _android_actions(held.get("event", ()), columns.get("event")):
        held["event"], y_down = actions, True
    channels: dict[str, Any] = {
        role: numbers(held[role], role) for role in ("x", "y", "pressure") if role in held
    }
    x_unit, y_unit = (MILLIMETRES.get(columns[axis].unit) for axis in "xy")
    channels["y"] *= (y_unit / x_unit if x_unit and y_unit else 1) * (-1 if y_down else 1)
    if "t" in held:
        channels["t"] = _times(held["t"], columns["t"].unit, time_unit)
    channels |= _angles(
        {role: (held[role], columns[role].unit) for role in _ANGLES if role in held}
    )

    stroke, down = _contact(held, columns)
    if down is not None:
        channels["pen_down"] = down
    device = from_cell(str(held["device"][0]).lstrip(" ")) if "device" in held else None
    return with_lifts(channels, stroke, source, device)


def _holds(role: str, column: Column, cells: Cells) -> bool:
    """Whether an optional column has what its role needs."""
    if column.name in _MAY_BE_A_LABEL:
        try:
            truths(cells[:1], role)
        except SignatureError:
            return False
    return role in ("x", "y") or not is_empty(cells)


def _times(cells: Cells, named: str, given: str | None) -> Floats:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "mM":
        return numbers((cells - cells[0]) / np.timedelta64(1, "s"), "t")
    if ":" in str(cells[0]) or re.match(r"\d{8}T", str(cells[0])):
        return clocks.from_iso(list(cells))
    if named and named not in TIME_UNITS and not given:
        raise FileError("the unit of time is unknown; give `time_unit`")
    return clocks.seconds(numbers(cells, "t"), named if named in TIME_UNITS else given)


def _angles(columns: Mapping[str, tuple[Cells, str]]) -> dict[str, Floats]:
    degrees: dict[str, Floats] = {}
    for role, (cells, unit) in columns.items():
        try:
            values = numbers(cells, role)
        except SignatureError:  # an angle that is no number is as impossible as one of 2e8
            continue
        if np.abs(values).max() < 1e29:
            degrees[role] = np.degrees(values) if unit == "rad" else values
    spherical = {role: each for role, each in degrees.items() if not role.startswith("tilt")}
    varies = any(np.ptp(values) for values in spherical.values())
    if not varies and "tilt_x" in degrees and "tilt_y" in degrees:
        return pen_angles(degrees["tilt_x"], degrees["tilt_y"])
    return spherical


def _android_actions(cells: Cells, column: Column | None) -> list[str]:
    """In words, if these are the actions of Android's MotionEvent, by number or by name."""
    if column is None or column.name != "action":
        return []
    actions = [str(cell).strip().lower().removesuffix(".0") for cell in cells]
    if all(each.startswith("action_") for each in actions):
        return actions
    is_numbered = {"0", "2"} <= set(actions) and all(map(str.isdecimal, actions))
    return [_ANDROID.get(each, "move") for each in actions] if is_numbered else []


def _contact(
    cells: Mapping[str, Cells], columns: Mapping[str, Column]
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """Each point's stroke, and whether the pen is down if anything but pressure tells."""
    stroke, down = np.zeros(len(cells["x"]), np.intp), None
    events = [str(cell).strip().lower() for cell in cells.get("event", ())]
    touches = np.array([bool(_TOUCH.search(event)) for event in events], np.bool_)
    if "pen_down" in cells:
        down = truths(cells["pen_down"], "pen_down")
    elif "pen_up" in cells:
        down = 1 - truths(cells["pen_up"], "pen_up")
    elif touches.any():
        lifts = np.array([bool(_LIFT.search(event)) for event in events])
        latest = np.maximum.accumulate(np.where(touches | lifts, np.arange(len(events)), 0))
        stroke, down = touches.cumsum(), touches[latest]
        # An eraser and the right button go down too, and a lift may be lost.
        if "buttons" in cells and columns["buttons"].name == "buttons":
            buttons = truths([each or 0 for each in cells["buttons"]], "buttons")
            down = down & (buttons % 2 == 1) if buttons.any() else down
    elif "buttons" in cells and (tip := truths(cells["buttons"], "buttons") % 2 == 1).any():
        down = None if tip.all() else tip
    if "stroke" in cells:
        stroke = np.array([str(cell).strip()[:20] for cell in cells["stroke"]])
    elif "ends" in cells:
        ends = numbers(cells["ends"], "EndPts") > 0
        stroke, down = ends.cumsum() - ends, np.ones(len(ends), np.bool_)
    return stroke, down
