"""All that the default method has learned about scans."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from paraph.formats.files import PathLike
from paraph.methods.model_file import digest, open_model, save_model
from paraph.methods.scoring import Calibration
from paraph.methods.shape.evidence import TERMS, Case
from paraph.methods.shape.patches import INPUTS, OUTPUTS, Projection
from paraph.methods.shape.template import ScanTemplate
from paraph.signature import Signature

_KIND, _VERSION = "scan", 1


@dataclass(frozen=True, eq=False)
class ScanModel:
    """The default method for scans: the shipped weights, or what `paraph.train` gives.

    Two signatures further apart than `strangeness` are plainly by two people.
    """

    name: ClassVar[str] = "default"
    calibrated: ClassVar[bool] = True
    projection: Projection = field(repr=False)
    calibration: Calibration = field(repr=False)
    strangeness: float = field(repr=False)
    fitted_on: tuple[str, ...]

    @staticmethod
    @cache
    def shipped() -> "ScanModel":
        return ScanModel.load(Path(__file__).with_name("weights.npz"))

    @staticmethod
    def load(path: PathLike) -> "ScanModel":
        with open_model(path) as file:
            file.require(_KIND, _VERSION)
            projection = Projection(
                file.numbers("matrix", (INPUTS, OUTPUTS), np.float32),
                file.numbers("offset", (OUTPUTS,), np.float32),
            )
            calibration = file.calibration(len(Case), len(TERMS))
            return ScanModel(
                projection, calibration, file.numbers("strangeness", ()), file.fitted_on
            )

    def save(self, path: PathLike) -> None:
        save_model(self._arrays(), path)

    @cached_property
    def version(self) -> str:
        """Tells these weights from any others."""
        return f"{_KIND}-{digest(self._arrays())}"

    def enroll(
        self,
        references: Sequence[Signature],
        *,
        forgeries: Sequence[Signature],
        others: Sequence[Signature],
    ) -> ScanTemplate:
        return ScanTemplate(self.projection, self.calibration, self.strangeness, references)

    def _arrays(self) -> dict[str, Any]:
        arrays: dict[str, Any] = {"kind": _KIND, "version": _VERSION}
        arrays |= {"fitted_on": np.array(self.fitted_on, str), "strangeness": self.strangeness}
        return arrays | self.calibration._asdict() | self.projection._asdict()
