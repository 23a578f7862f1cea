"""The scan matcher as the learned method sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.devices import Numbers, Suited
from paraph.methods.learned.matcher import Copy, Details, Evidence
from paraph.methods.learned.model import Model
from paraph.methods.learned.model_file import ModelFile, prefixed
from paraph.methods.learned.sampling import sample
from paraph.methods.learned.scan.evidence import TERMS, Case, Shapes
from paraph.methods.learned.scan.explaining import details
from paraph.methods.learned.scan.patches import INPUTS_A_SCALE, OUTPUTS, Projection
from paraph.methods.learned.scan.settings import Settings
from paraph.scans.fingerprints import Originals
from paraph.scans.skeleton import leaves_a_trace, shape_features
from paraph.signature import Signature
from paraph.verification.reference_checks import Likeness

# Among more than a few references that agree well, a stranger's shows at a smaller distance.
_FEW, _TIMES_OWN_SPREAD, _TIGHTEST = 3, 1.5, 0.85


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
            scales := file.rising("scales"),
            file.numbers("matrix", (len(scales) * INPUTS_A_SCALE, OUTPUTS), np.float32),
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
    """The default method for scans: the shipped weights, or what `paraph.train` gives.

    Examples
    --------
    >>> import paraph
    >>> "ssbi" in paraph.ScanModel.shipped().fitted_on
    True
    """

    kind, matcher_class = "scan", ScanMatcher


class ScanReferences:
    """Scans, or pen signatures drawn as ink."""

    consistency = None

    def __init__(self, matcher: ScanMatcher, signatures: Sequence[Signature]) -> None:
        self._matcher, self._signatures = matcher, signatures
        self._subsets: dict[Numbers, Shapes] = {}
        self.groups = [tuple(range(len(signatures)))]
        self._compared = sample(self.groups[0])
        self._all = self._shapes(self._compared)
        rest = sorted(set(self.groups[0]) - set(self._compared))
        self._rest = {number: shape_features(signatures[number]) for number in rest}
        self._originals = Originals(self._rest)

    def sample(self, group: Numbers) -> Numbers:
        return self._compared

    def suited(self, query: Signature) -> Suited:
        return Suited(self.groups[0])

    def may_be_flipped(self, query: Signature, among: Numbers) -> bool:
        return True

    def cases(self, among: Numbers) -> list[int]:
        shapes = self._shapes(among)
        return [shapes.offered, Case.PLAIN if shapes.are_scans else Case.CROSSED]

    def remoteness(self, among: Numbers) -> Floats:
        return self._shapes(among).held_out[:, 0]

    def own_evidence(self, number: int, among: Numbers) -> Evidence:
        return self._shapes(among).evidence(self._signatures[number])

    def rough_evidence(self, place: int, among: Numbers) -> None:
        return None

    def channels(self, query: Signature, among: Numbers) -> tuple[str, ...]:
        is_shaded = self._shapes(among).case(query) is Case.SHADED
        return ("shape", "ink weight") if is_shaded else ("shape",)

    def evidence(self, query: Signature, among: Numbers) -> Evidence | Copy:
        comparison, shapes = self._all.compare(query), self._shapes(among)
        nearest = comparison.nearest
        if self._all.is_copy(comparison.query, nearest, comparison.pairings[nearest]):
            return Copy((self._compared[nearest],))
        if copied := self._originals.copied_by(shape_features(query)):
            return Copy(tuple(copied))
        return shapes.evidence(query, comparison if shapes is self._all else None)

    def details(self, query: Signature, among: Numbers) -> Details:
        return details(query, self._shapes(among))

    def likeness(self) -> Likeness:
        """The limit is loose, as a reference that passes it and still fits badly is set aside."""
        count, block = len(self._signatures), np.ix_(self._compared, self._compared)
        distances, copies = np.full((count, count), np.inf), np.zeros((count, count), np.bool_)
        distances[block], copies[block] = self._all.distances, self._all.repeats()
        everyone = Originals(dict(enumerate(map(shape_features, self._signatures))))
        for number, features in self._rest.items():
            found = self._all.compare(self._signatures[number]).distances
            distances[number, self._compared] = list(found.values())
            copies[number, everyone.copied_by(features)] = True
        limit = self._matcher.strangeness
        if len(distances) > _FEW:
            own_spread = float(np.median(distances.min(axis=1)))
            limit = min(max(_TIMES_OWN_SPREAD * own_spread, _TIGHTEST * limit), limit)
        return Likeness(self._signatures, copies, distances < limit)

    def _shapes(self, among: Numbers) -> Shapes:
        if among not in self._subsets:
            chosen = [self._signatures[number] for number in among]
            self._subsets[among] = Shapes(self._matcher.projection, self._matcher.settings, chosen)
        return self._subsets[among]
