"""The pen matcher as the learned method sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from paraph.methods.learned.model import Model
from paraph.methods.learned.model_file import ModelFile, prefixed
from paraph.methods.learned.pen.descriptor import Descriptor, Descriptors
from paraph.methods.learned.pen.references import Norms, PenReferences
from paraph.methods.learned.pen.settings import Settings
from paraph.methods.learned.pen.terms import CASES, TERMS
from paraph.signature import Trajectory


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

    def prepare(self, references: Sequence[Trajectory]) -> PenReferences:
        return PenReferences(self.descriptors, self.norms, self.settings, references)


class PenModel(Model[PenMatcher]):
    """The default method for pen signatures: the shipped weights, or what `paraph.train` gives.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> references = [signer.genuine(n) for n in range(5)]
    >>> template = paraph.enroll(references, method=paraph.PenModel.shipped())
    >>> template.verify(signer.forgery(0)).accepted
    False
    """

    kind, matcher_class, pen_only = "pen", PenMatcher, True
