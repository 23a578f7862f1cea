"""The scan matcher as the learned method sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from paraph.methods.learned.matcher import Details, Evidence
from paraph.methods.learned.model import Model
from paraph.methods.learned.model_file import ModelFile, prefixed
from paraph.methods.learned.scan.evidence import TERMS, Case, Shapes
from paraph.methods.learned.scan.explaining import details
from paraph.methods.learned.scan.patches import INPUTS, OUTPUTS, Projection
from paraph.methods.learned.scan.settings import Settings
from paraph.scans.skeleton import leaves_a_trace
from paraph.signature import Signature
from paraph.verification.reference_checks import Likeness


@dataclass(frozen=True, eq=False)
class ScanMatcher:
    """Two signatures further apart than `strangeness` are plainly by two people."""

    compares_shapes: ClassVar[bool] = True
    terms: ClassVar[tuple[str, ...]] = TERMS
    case_count: ClassVar[int] = len(Case)

    projection: Projection
    strangeness: float
    settings: Settings

    @classmethod
    def read(cls, file: ModelFile) -> Self:
        projection = Projection(
            file.numbers("matrix", (INPUTS, OUTPUTS), np.float32),
            file.numbers("offset", (OUTPUTS,), np.float32),
        )
        return cls(projection, file.numbers("strangeness"), file.settings(Settings()))

    def arrays(self) -> dict[str, Any]:
        constants = {"strangeness": self.strangeness} | prefixed("settings", self.settings)
        return self.projection._asdict() | constants

    def can_read(self, signature: Signature) -> bool:
        return leaves_a_trace(signature)

    def prepare(self, references: Sequence[Signature]) -> "ScanReferences":
        return ScanReferences(self, references)


class ScanModel(Model[ScanMatcher]):
    """The default method for scans: the shipped weights, or what `paraph.train` gives."""

    kind, matcher_class = "scan", ScanMatcher


class ScanReferences:
    """Scans, or pen signatures drawn as ink."""

    consistency = None

    def __init__(self, matcher: ScanMatcher, signatures: Sequence[Signature]) -> None:
        self._strangeness, self._signatures = matcher.strangeness, signatures
        self._shapes = shapes = Shapes(matcher.projection, matcher.settings, signatures)
        self.cases = [shapes.offered] if shapes.are_scans else [shapes.offered, Case.CROSSED]

    def channels(self, query: Signature) -> tuple[str, ...]:
        return ("shape", "ink weight") if self._shapes.case(query) is Case.SHADED else ("shape",)

    def evidence(self, query: Signature) -> Evidence | None:
        comparison = self._shapes.compare(query)
        nearest = comparison.nearest
        if self._shapes.is_copy(comparison.query, nearest, comparison.pairings[nearest]):
            return None
        return self._shapes.evidence(query, comparison)

    def details(self, query: Signature) -> Details:
        return details(query, self._shapes)

    def likeness(self) -> Likeness:
        alike = self._shapes.distances < self._strangeness
        return Likeness(self._signatures, self._shapes.repeats(), alike)
