"""jSignature's `native` and `base30`. They hold no time, and y points down."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from paraph.errors import FileError
from paraph.formats.cells import numbers
from paraph.formats.strokes import numbered, require_points, with_lifts
from paraph.signature import Trajectory

MEDIA_TYPE = "image/jsignature;base30"
BASE30 = re.compile(rf"(?:(?:data:)?{MEDIA_TYPE},)?([0-9a-zA-Z]++_[0-9a-zA-Z_]++)".encode())

# A number starts with one of the first thirty characters, and goes on with the second thirty.
_LEADING, _TRAILING = "0123456789abcdefghijklmnopqrst", "uvwxyzABCDEFGHIJKLMNOPQRSTUVWX"
_AS_DIGITS = str.maketrans(_TRAILING, _LEADING)
_STEP = re.compile(rf"([YZ]?)([{_LEADING}][{_TRAILING}]{{0,5}})")


def from_native(strokes: Sequence[Any], source: str | None) -> Trajectory:
    """A list of `{"x": [...], "y": [...]}`."""
    for number, stroke in enumerate(strokes, 1):
        x, y = (stroke.get(axis) if isinstance(stroke, dict) else None for axis in "xy")
        if not (isinstance(x, list) and isinstance(y, list) and len(x) == len(y)):
            raise FileError(f"stroke {number} must have as many x as y; it may be truncated")
    stroke = numbered([len(each["x"]) for each in strokes])
    across, down = (numbers(list(chain(*(s[axis] for s in strokes))), axis) for axis in "xy")
    return with_lifts({"x": across, "y": np.negative(down)}, stroke, source)


def from_base30(code: bytes, source: str | None) -> Trajectory:
    require_points((len(code) - len(code.translate(None, _LEADING.encode()))) // 2)
    require_points(code.count(b"_"))
    legs = [_decoded(leg) for leg in code.decode().split("_")]
    if len(legs) % 2:
        raise FileError("the base30 string is truncated: its last stroke has no y")
    return from_native(
        [{"x": x, "y": y} for x, y in zip(legs[::2], legs[1::2], strict=True)], source
    )


def _decoded(leg: str) -> list[int]:
    """Each number is a step from the last. Z makes those after it negative, and Y positive."""
    if _STEP.sub("", leg):
        raise FileError("is not jSignature's base30, or is damaged")
    sign, steps = 1, []
    for turn, digits in _STEP.findall(leg):
        sign = {"Y": 1, "Z": -1}.get(turn, sign)
        steps.append(sign * int(digits.translate(_AS_DIGITS), 30))
    return list(accumulate(steps))
