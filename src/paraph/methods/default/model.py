"""All that the default method has learned about pen signatures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from paraph.formats.files import PathLike
from paraph.methods.default.descriptor import HIDDEN, INPUTS, OUTPUTS, Descriptor
from paraph.methods.default.evidence import CASES, TERMS, Descriptors
from paraph.methods.default.template import PERCENTILES, Norms, PenTemplate
from paraph.methods.model_file import digest, open_model, save_model
from paraph.methods.scoring import Calibration
from paraph.signature import Trajectory

_VERSION = 1
_DESCRIPTOR_SHAPES = ((INPUTS, HIDDEN), (HIDDEN,), (HIDDEN, OUTPUTS), (OUTPUTS,))


@dataclass(frozen=True, eq=False)
class PenModel:
    """The default method with a set of weights: the shipped ones, or what `paraph.train` gives."""

    name: ClassVar[str] = "default"
    calibrated: ClassVar[bool] = True
    pen_only: ClassVar[bool] = True
    descriptors: Descriptors = field(repr=False)
    calibration: Calibration = field(repr=False)
    norms: Norms = field(repr=False)
    fitted_on: tuple[str, ...]

    @staticmethod
    @cache
    def shipped() -> "PenModel":
        return PenModel.load(Path(__file__).with_name("weights.npz"))

    @staticmethod
    def load(path: PathLike) -> "PenModel":
        with open_model(path) as file:
            file.require("pen", _VERSION)
            layers = list(zip(Descriptor._fields, _DESCRIPTOR_SHAPES, strict=True))
            descriptors = Descriptors._make(
                Descriptor._make(file.numbers(f"{name}.{k}", s, np.float32) for k, s in layers)
                for name in Descriptors._fields
            )
            spreads = file.numbers("spreads", (2, len(PERCENTILES)))
            norms = Norms(file.numbers("strangeness", (2,)), spreads)
            calibration = file.calibration(len(CASES), len(TERMS))
            return PenModel(descriptors, calibration, norms, file.fitted_on)

    def save(self, path: PathLike) -> None:
        save_model(self._arrays(), path)

    @cached_property
    def version(self) -> str:
        """Tells these weights from any others."""
        return f"pen-{digest(self._arrays())}"

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> PenTemplate:
        return PenTemplate(self.descriptors, self.calibration, self.norms, references)

    def _arrays(self) -> dict[str, Any]:
        arrays: dict[str, Any] = {"version": _VERSION, "fitted_on": np.array(self.fitted_on, str)}
        arrays |= self.calibration._asdict() | self.norms._asdict()
        for name, descriptor in self.descriptors._asdict().items():
            arrays |= {f"{name}.{key}": layer for key, layer in descriptor._asdict().items()}
        return arrays
