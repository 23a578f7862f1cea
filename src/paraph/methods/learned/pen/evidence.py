"""The evidence on a query: how it differs from the references, and how they do from each other."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph._support.caching import per_signature
from paraph.ink.channels import Channels, channels_of
from paraph.ink.motion import motion, slowness
from paraph.methods.learned.matcher import Evidence
from paraph.methods.learned.pen.aligning import Aligner
from paraph.methods.learned.pen.descriptor import Descriptor
from paraph.methods.learned.pen.settings import Settings
from paraph.signature import Trajectory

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
_MOST_SATURATED, _LEAST_PRESSURE_RANGE = 2 / 3, 0.05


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


@lru_cache(maxsize=256)
def case_of(channels: Channels) -> int:
    return CASES.index(channels._replace(device="same" if channels.device else None))


def terms_of(channels: Channels) -> Mask:
    """Which of `TERMS` these channels allow."""
    return np.array([all(getattr(channels, name) for name in needs) for needs in TERMS.values()])


class Reading:
    """The references under one descriptor: at their own pace if `timed`, or else at one speed.

    `baseline` is their mean evidence, each against the rest, or 0 for a lone one. `distances` is
    between each two of them, by movement and layout together, and infinite from one to itself.
    """

    def __init__(
        self,
        descriptor: Descriptor,
        settings: Settings,
        signatures: Sequence[Trajectory],
        *,
        timed: bool,
    ) -> None:
        self.settings, self._timed, self._offered = settings, timed, offered_channels(signatures)
        self.motions = motions = [motion(signature, timed=timed) for signature in signatures]
        self.aligner = Aligner(descriptor, settings, motions)
        self._sizes = [each.log_size for each in motions]
        self._pauses = sum(each.log_pauses for each in motions) / len(motions)
        mean_slowness = np.mean(list(map(slowness, motions)))
        self._slowness = float(np.clip(mean_slowness, *settings.slowness_seen))

        count = len(motions)
        self.baseline, self.distances = np.zeros(len(TERMS)), np.full((count, count), np.inf)
        for number in range(count if count > 1 else 0):
            traits, (moved, misplaced), _ = self.aligner.held_out(number)
            self.distances[number] = moved * misplaced**settings.layout_in_distance
            others = self._sizes[:number] + self._sizes[number + 1 :]
            logs = self._logs(traits, moved, self._sizes[number], others)
            self.baseline[: len(logs)] += np.divide(logs, count)

    def evidence(self, signature: Trajectory) -> Evidence:
        """The values of terms that lack their channels mean nothing."""
        query, most = motion(signature, timed=self._timed), self.settings.most_for_pauses
        traits, (moved, _), _ = self.aligner.measure(query)
        logs = self._logs(traits, moved, query.log_size, self._sizes)
        foreign = max(logs[1] - math.log(self.settings.foreign_layout), 0)
        pauses = min(max(query.log_pauses - self._pauses, -most), most)
        case = case_of(self._offered & usable_channels(signature))
        return Evidence(np.array([*logs, foreign, pauses, self._slowness]), self.baseline, case)

    def _logs(
        self, traits: Floats, nearness: Floats, size: float, sizes: list[float]
    ) -> list[float]:
        """The terms that are distances. Sizes are given as logarithms."""
        resized = sum(abs(size - each) for each in sizes) / len(sizes)
        found = map(max, [*traits.tolist(), min(nearness.tolist())], self.settings.floors)
        return [*map(math.log, found), math.log(resized + self.settings.least_size_change)]
