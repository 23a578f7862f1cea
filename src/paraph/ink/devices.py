"""What kind of device a signature came from, and which references suit it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraph._support.caching import per_signature
from paraph.ink.channels import channels_of, same_device
from paraph.signature import Trajectory

Numbers = tuple[int, ...]

_INSTRUMENTS = {
    "mouse": "mouse",
    "touch": "finger",
    "finger": "finger",
    "stylus": "pen",
    "pen": "pen",
}
# Screens mostly report at 60 Hz or less, and tablets at 100 Hz or more.
_SCREEN_STEP = 1 / 85
# So many references from the query's own device serve better than more from several.
_ENOUGH = 3
# Each kind, then those whose references are likest to it.
_STAND_INS = {
    "pen": ("tablet", "screen", "finger", "mouse", "untimed"),
    "tablet": ("pen", "screen", "finger", "mouse", "untimed"),
    "screen": ("finger", "mouse", "tablet", "pen", "untimed"),
    "finger": ("screen", "tablet", "pen", "mouse", "untimed"),
    "mouse": ("screen", "finger", "tablet", "pen", "untimed"),
    "untimed": ("pen", "tablet", "screen", "finger", "mouse"),
}


class Suited(NamedTuple):
    """The references to judge a query by. They are `stand_ins` if none is of its kind."""

    numbers: Numbers
    stand_ins: bool = False


def _sampling_step(signature: Trajectory) -> float:
    """The usual seconds between two points."""
    assert signature.t is not None
    steps = np.sort(signature.t[1:] - signature.t[:-1])
    return float(steps[len(steps) // 2])


@per_signature
def kind_of_device(signature: Trajectory) -> str:
    """By a word in the device's name, or else by what it records."""
    channels = channels_of(signature)
    if not channels.time:
        return "untimed"
    words = re.findall("[a-z]+", (signature.device or "").lower())
    if named := next((kind for word, kind in _INSTRUMENTS.items() if word in words), None):
        return named
    if channels.pressure or channels.tilt:
        return "pen"
    return "screen" if _sampling_step(signature) > _SCREEN_STEP else "tablet"


class Devices:
    """Sorts references by device. One that has a name is all of one kind, whatever it recorded."""

    def __init__(self, references: Sequence[Trajectory]) -> None:
        self._names = [each.device for each in references]
        kinds: dict[str, str] = {}
        self._by_kind: dict[str, Numbers] = {}
        for number, each in enumerate(references):
            kind = kind_of_device(each)
            kind = kinds.setdefault(each.device, kind) if each.device else kind
            self._by_kind[kind] = (*self._by_kind.get(kind, ()), number)
        self.groups = sorted(self._by_kind.values(), key=len, reverse=True)

    def suited(self, query: Trajectory) -> Suited:
        own = tuple(n for n, name in enumerate(self._names) if same_device(name, query.device))
        if own:
            kin = next(group for group in self.groups if own[0] in group)
            return Suited(own if len(own) >= _ENOUGH else kin)
        kind = kind_of_device(query)
        nearest = next(each for each in (kind, *_STAND_INS[kind]) if each in self._by_kind)
        return Suited(self._by_kind[nearest], nearest != kind)
