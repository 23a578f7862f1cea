"""What a column holds, and in which unit, by its name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from paraph.errors import FileError

# Without case, spaces or punctuation. Of several names for one role, the earliest is taken.
_SCREEN = ("client{}", "page{}", "offset{}", "screen{}", "c{}")
_AXIS = ("{}", "pos{}", "{}pos", "position{}", "{}position", "{}coord", "{}coordinate", "coord{}")
_NAMES = {
    "x": [name.format("x") for name in (*_AXIS, *_SCREEN)],
    "y": [name.format("y") for name in (*_AXIS, *_SCREEN)],
    "t": [
        "t",
        "time",
        "timestamp",
        "tstamp",
        "ts",
        "elapsed",
        "elapsedtime",
        "eventtime",
        "datetime",
    ],
    "pressure": ["pressure", "force", "penpressure", "pres", "press", "p", "f"],
    "azimuth": ["azimuth", "azimuthangle", "az"],
    "altitude": ["altitude", "altitudeangle", "elevation", "alt"],
    "tilt_x": ["tiltx", "xtilt"],
    "tilt_y": ["tilty", "ytilt"],
    "pen_down": [
        "pendown",
        "isdown",
        "down",
        "contact",
        "penstate",
        "penstatus",
        "pen",
        "touch",
        "touching",
        "sw",
    ],
    "pen_up": ["penup", "isup"],
    "buttons": ["buttons", "button", "buttonstatus"],
    "event": ["type", "event", "eventtype", "action"],
    "stroke": ["stroke", "strokeid", "strokeindex", "strokenumber", "strokeno", "strokenum"],
    "ends": ["endpts"],
    "device": ["paraphdevice"],
}
_ROLES = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names)}
_SPELLINGS = {
    "s": "s sec secs second seconds",
    "ms": "ms msec msecs millis millisecond milliseconds",
    "us": "us µs μs usec micros microsecond microseconds",
    "ns": "ns nanos nanosecond nanoseconds",
    "deg": "deg degree degrees °",
    "rad": "rad radian radians",
    "mm": "mm",
    "cm": "cm",
    "in": "in inch inches",
    "": "px pixel pixels pt raw norm normalized normalised",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
# Pointer Events fix these units.
_IMPLIED = {"azimuthangle": "rad", "altitudeangle": "rad"}
# Columns that only MOBISIG, SUSIG and Wacom's STU pads have.
_OF_SCREENS = ("fingerarea", "endpts", "rdy")
_LONGEST_NAME = 60


class Column(NamedTuple):
    """`unit` is empty where the name gives none, and "?" where it gives an unknown one."""

    position: int
    unit: str
    name: str


def find_columns(names: Iterable[str]) -> dict[str, Column]:
    """The columns by their roles. Others are left out."""
    found: dict[str, tuple[int, Column]] = {}
    for index, title in enumerate(names):
        name, unit = _split(title[:_LONGEST_NAME])
        if name in _ROLES:
            role, rank = _ROLES[name]
            if role in found and found[role][0] == rank:
                raise FileError(f"two columns are named {name}")
            if role not in found or rank < found[role][0]:
                found[role] = rank, Column(index, unit, name)
    return {role: column for role, (_, column) in found.items()}


def y_points_down(names: Iterable[str], columns: dict[str, Column]) -> bool:
    """As in a browser's coordinates, and in the formats that one of their columns gives away."""
    on_screen = columns["y"].name in [name.format("y") for name in _SCREEN]
    return on_screen or any(_split(name[:_LONGEST_NAME])[0] in _OF_SCREENS for name in names)


@lru_cache(256)
def _split(title: str) -> tuple[str, str]:
    # "times" is a plural, where "time_s" and "timeS" have a unit.
    title = re.sub(r"([ _-][sS]|(?<=[a-z])S)\s*$", "(s)", title)
    outside, _, inside = re.sub(r"[\[/]", "(", title.lower()).partition("(")
    name, unit = re.sub(r"[^\w°]|_", "", outside), re.sub(r"[^\w°]", "", inside)
    if unit or name in _ROLES:
        return name, _UNITS.get(unit, "?") if unit else _IMPLIED.get(name, "")
    if _UNITS.get(name) in ("s", "ms", "us", "ns") and name != "s":
        return "t", _UNITS[name]
    for word, meant in _UNITS.items():
        stem = name.removesuffix(word)
        for candidate in (stem, stem.removesuffix("in")):
            if candidate in _ROLES and word != "s":
                return candidate, meant
    return name.removesuffix("s"), ""
