"""The text of an InkML trace: points between commas, with values that may be differences."""

import re
from collections.abc import Sequence

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import FileError

_VALUE = re.compile(
    r"""([!'"]?)\s*+(-?\s*+(?:\#[0-9A-Fa-f]{1,12}|(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)|[TF*?])"""
    r"|(\S)",
    re.ASCII,
)
_LONGEST_POINT = 2000
_ORDERS = {"!": 0, "'": 1, '"': 2}


def decode(text: str, regular: int, defaults: Sequence[float]) -> Floats:
    """As [point, channel]. Channels after the `regular` ones may be left out, and then hold."""
    width = len(defaults)
    value, velocity, acceleration, order = list(defaults), [0.0] * width, [0.0] * width, [0] * width
    rows: list[list[float]] = []
    for point in filter(str.strip, text.split(",")):
        found = _VALUE.findall(point) if len(point) < _LONGEST_POINT else []
        if not regular <= len(found) <= width or any(stray for *_, stray in found):
            raise FileError(f"point {len(rows) + 1} does not hold the {regular} declared numbers")
        for k, (prefix, token, _) in enumerate(found):
            order[k] = _ORDERS.get(prefix, order[k])
            if token == "?":
                continue
            state = (value, velocity, acceleration)[order[k]]
            given = state[k] if token == "*" else _number(token)
            if order[k] == 2:
                acceleration[k], step = given, velocity[k] + given
            else:
                step = given if order[k] else (given - value[k]) * bool(rows)
            velocity[k], value[k] = step, value[k] + step if order[k] else given
        rows.append(value.copy())
    return np.array(rows).reshape(-1, width)


def _number(token: str) -> float:
    if token in "TF":
        return float(token == "T")
    token = "".join(token.split())
    return float(int(token.replace("#", ""), 16) if "#" in token else token)
