"""All that decides a score under the learned method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from paraph._support.files import PathLike
from paraph.errors import FileError
from paraph.methods.learned.calibration import Calibration
from paraph.methods.learned.matcher import Matcher
from paraph.methods.learned.model_file import VERSION, ModelFile, digest, open_model, save_model
from paraph.methods.learned.template import LearnedTemplate
from paraph.verification import Template
from paraph.verification.enrolment import Unreadable

Kind = TypeVar("Kind", bound=Matcher)


@dataclass(frozen=True, eq=False)
class Model(Generic[Kind]):
    """A matcher with its calibration: the shipped ones, or what `paraph.train` gives."""

    name: ClassVar[str] = "default"
    calibrated: ClassVar[bool] = True
    kind: ClassVar[str]
    matcher_class: ClassVar[type[Matcher]]

    matcher: Kind = field(repr=False)
    calibration: Calibration = field(repr=False)
    fitted_on: tuple[str, ...]

    @classmethod
    def shipped(cls) -> Self:
        return cast(Self, _shipped(cls.load, cls.kind))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with open_model(path) as file:
            return cls.read(file)

    @classmethod
    def read(cls, file: ModelFile) -> Self:
        if file.kind != cls.kind:
            raise FileError(f"is not a {cls.kind} model")
        matcher = cast(Kind, cls.matcher_class.read(file))
        calibration = Calibration.read(file, matcher.case_count, matcher.terms)
        return cls(matcher, calibration, file.words("fitted_on"))

    def save(self, path: PathLike) -> None:
        save_model(self._arrays(), path)

    @cached_property
    def version(self) -> str:
        """A digest of all that the model's file holds."""
        return f"{self.kind}-{digest(self._arrays())}"

    def enroll(
        self, references: Sequence[Any], *, forgeries: Sequence[Any], others: Sequence[Any]
    ) -> Template:
        readable = list(filter(self.matcher.can_read, references))
        if not readable:
            return Unreadable()
        return LearnedTemplate(self.matcher, self.calibration, readable)

    def _arrays(self) -> dict[str, Any]:
        heading = {"kind": self.kind, "version": VERSION, "fitted_on": self.fitted_on}
        named = {"terms": tuple(self.matcher.terms)}
        return heading | named | self.calibration._asdict() | self.matcher.arrays()


@cache
def _shipped(load: Callable[[Path], Model[Any]], kind: str) -> Model[Any]:
    return load(Path(__file__).parent / kind / "weights.npz")
