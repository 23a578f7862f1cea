"""The pen matcher as the learned method sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.channels import Channels
from paraph.ink.fingerprints import Originals, fingerprint
from paraph.methods.learned.matcher import Details, Evidence
from paraph.methods.learned.model import Model
from paraph.methods.learned.model_file import ModelFile, prefixed
from paraph.methods.learned.pen.descriptor import Descriptor
from paraph.methods.learned.pen.evidence import (
    CASES,
    TERMS,
    Reading,
    case_of,
    offered_channels,
    usable_channels,
)
from paraph.methods.learned.pen.explaining import details
from paraph.methods.learned.pen.settings import Settings
from paraph.signature import Trajectory
from paraph.verification.reference_checks import Likeness


class Descriptors(NamedTuple):
    """For signatures played at one speed, and at their own pace."""

    untimed: Descriptor
    timed: Descriptor


class Norms(NamedTuple):
    """How far apart a signer's own signatures lie, read without and then with time.

    Past `strangeness`, two signatures are plainly by two people. `spreads` has evenly spaced
    quantiles of the mean distance between references.
    """

    strangeness: Floats
    spreads: Floats


@dataclass(frozen=True, eq=False)
class PenMatcher:
    compares_shapes: ClassVar[bool] = False
    terms: ClassVar[tuple[str, ...]] = tuple(TERMS)
    case_count: ClassVar[int] = len(CASES)

    descriptors: Descriptors
    norms: Norms
    settings: Settings

    @classmethod
    def read(cls, file: ModelFile) -> Self:
        return cls(
            Descriptors._make(Descriptor.read(file, name) for name in Descriptors._fields),
            Norms(file.numbers("strangeness", (2,)), file.numbers("spreads", (2, None))),
            file.settings(Settings()),
        )

    def arrays(self) -> dict[str, Any]:
        arrays = self.norms._asdict() | prefixed("settings", self.settings)
        for name, descriptor in self.descriptors._asdict().items():
            arrays |= prefixed(name, descriptor)
        return arrays

    def can_read(self, signature: Trajectory) -> bool:
        return True

    def prepare(self, references: Sequence[Trajectory]) -> "PenReferences":
        return PenReferences(self, references)


class PenModel(Model[PenMatcher]):
    """The default method for pen signatures: the shipped weights, or what `paraph.train` gives."""

    kind, matcher_class, pen_only = "pen", PenMatcher, True


class PenReferences:
    """Each query is judged on the channels that it shares with all of them."""

    def __init__(self, matcher: PenMatcher, signatures: Sequence[Trajectory]) -> None:
        self._matcher, self._signatures = matcher, signatures
        self._offered = offered_channels(signatures)
        self._originals = Originals(map(fingerprint, signatures))
        self._readings: dict[bool, Reading] = {}
        self._distances = self._reading(self._offered).distances
        self.cases = [case_of(self._offered)]

    @property
    def consistency(self) -> float | None:
        if len(self._signatures) == 1:
            return None
        spreads = self._matcher.norms.spreads[int(self._offered.time)]
        spread = self._distances[np.isfinite(self._distances)].mean()
        return float(np.interp(spread, spreads, np.linspace(1, 0, len(spreads))))

    def channels(self, query: Trajectory) -> tuple[str, ...]:
        return self._shared(query).names

    def evidence(self, query: Trajectory) -> Evidence | None:
        if self._originals.copied_by(query).any():
            return None
        return self._reading(self._shared(query)).evidence(query)

    def details(self, query: Trajectory) -> Details:
        shared = self._shared(query)
        return details(query, self._reading(shared), shared)

    def likeness(self) -> Likeness:
        copies = np.array(list(map(self._originals.copied_by, self._signatures)))
        strangeness = self._matcher.norms.strangeness[int(self._offered.time)]
        return Likeness(self._signatures, copies, self._distances < strangeness)

    def _shared(self, query: Trajectory) -> Channels:
        return self._offered & usable_channels(query)

    def _reading(self, channels: Channels) -> Reading:
        """The reading without time waits for a query that lacks it, as few do."""
        if (timed := channels.time) not in self._readings:
            descriptor, settings = self._matcher.descriptors[timed], self._matcher.settings
            self._readings[timed] = Reading(descriptor, settings, self._signatures, timed=timed)
        return self._readings[timed]
