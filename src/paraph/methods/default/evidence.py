"""The evidence on a query: how it differs from the references, and how they do from each other."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.ink.channels import Channels, channels_of
from paraph.ink.memo import per_signature
from paraph.ink.motion import motion, slowness
from paraph.methods.default.aligning import Aligner
from paraph.methods.default.descriptor import Descriptor
from paraph.signature import Trajectory

_Floats = NDArray[np.float64]

# What a query and the references may share. The calibration has an entry for each.
CASES = [Channels._make(case) for case in product(*[(False, True)] * 3, (None, "same"))]
# Each term of the evidence, with the channels that it needs. More always speaks for a forgery.
TERMS = {
    "movement": (),
    "layout": (),
    "pressure pattern": ("pressure",),
    "pressure change": ("pressure",),
    "pressure level": ("pressure", "device"),
    "tilt": ("tilt",),
    "nearest reference": (),
    "size": ("device",),
    "foreign layout": (),
    "pauses": ("time",),
    "slowness of the signer": ("time",),
}
# Hardly any genuine signature comes closer than this, so a closer one shows a dull sensor and
# earns no more. These are for the terms up to "nearest reference".
FLOORS = (0.05, 0.03, 0.15, 0.18, 0.04, 0.025, 0.05)
LEAST_SIZE_CHANGE = 0.05
# Hurrying through the air must not outweigh the ink, nor must one long interruption.
_MOST_FOR_PAUSES = 1.0
# The public corpora span this. Beyond it, the weight of slowness would be a guess.
_SLOWNESS_SEEN = (0.9, 2.2)
# Skilled forgers seldom stray this far in layout, but a stranger's simple signature does.
_FOREIGN_LAYOUT = math.log(0.45)
_LAYOUT_IN_DISTANCE = 0.6
_MOST_SATURATED, _LEAST_PRESSURE_RANGE = 2 / 3, 0.05


class Descriptors(NamedTuple):
    """For signatures played at one speed, and at their own pace."""

    untimed: Descriptor
    timed: Descriptor


@per_signature
def usable_channels(signature: Trajectory) -> Channels:
    """Pressure that mostly sits at its top, or hardly moves, tells contact, not force."""
    channels = channels_of(signature)
    if not channels.pressure or signature.pressure is None:
        return channels
    pressed = signature.pressure[signature.pen_down]
    top = pressed.max()
    saturated = np.count_nonzero(pressed == top) > _MOST_SATURATED * len(pressed)
    flat = top - pressed.min() < _LEAST_PRESSURE_RANGE * top
    return channels._replace(pressure=not (saturated or flat))


def offered_channels(references: Iterable[Trajectory]) -> Channels:
    return reduce(Channels.__and__, map(usable_channels, references))


def case_of(channels: Channels) -> int:
    return CASES.index(channels._replace(device="same" if channels.device else None))


def terms_of(channels: Channels) -> NDArray[np.bool_]:
    """Which of `TERMS` these channels allow."""
    return np.array([all(getattr(channels, name) for name in needs) for needs in TERMS.values()])


class References:
    """`usual` is the references' mean evidence, each against the rest, or 0 for a lone one.

    `distances` is between each two of them, by movement and layout together, and infinite from
    one to itself.
    """

    def __init__(
        self, descriptors: Descriptors, signatures: Sequence[Trajectory], *, timed: bool
    ) -> None:
        self._timed, self._offered = timed, offered_channels(signatures)
        self.motions = motions = [motion(signature, timed=timed) for signature in signatures]
        self.aligner = Aligner(descriptors[timed], motions)
        self._sizes = [each.log_size for each in motions]
        self._pauses = sum(each.log_pauses for each in motions) / len(motions)
        self._slowness = float(np.clip(np.mean(list(map(slowness, motions))), *_SLOWNESS_SEEN))

        count = len(motions)
        self.usual, self.distances = np.zeros(len(TERMS)), np.full((count, count), np.inf)
        for number in range(count if count > 1 else 0):
            traits, (moved, misplaced), _ = self.aligner.held_out(number)
            self.distances[number] = moved * misplaced**_LAYOUT_IN_DISTANCE
            others = self._sizes[:number] + self._sizes[number + 1 :]
            logs = _logs(traits, moved, self._sizes[number], others)
            self.usual[: len(logs)] += np.divide(logs, count)

    def evidence(self, signature: Trajectory) -> list[float]:
        """A value for each of `TERMS`. Those that lack their channels mean nothing."""
        query = motion(signature, timed=self._timed)
        traits, (moved, _), _ = self.aligner.measure(query)
        logs = _logs(traits, moved, query.log_size, self._sizes)
        pauses = min(max(query.log_pauses - self._pauses, -_MOST_FOR_PAUSES), _MOST_FOR_PAUSES)
        return [*logs, max(logs[1] - _FOREIGN_LAYOUT, 0), pauses, self._slowness]

    def judge(self, query: Trajectory) -> tuple[list[float], int]:
        return self.evidence(query), case_of(self._offered & usable_channels(query))


def _logs(traits: _Floats, distances: _Floats, size: float, sizes: list[float]) -> list[float]:
    """The terms that are distances. Sizes are given as logarithms."""
    resized = sum(abs(size - each) for each in sizes) / len(sizes)
    found = map(max, [*traits.tolist(), min(distances.tolist())], FLOORS)
    return [*map(math.log, found), math.log(resized + LEAST_SIZE_CHANGE)]
