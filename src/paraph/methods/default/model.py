"""All that the default method has learned, and its file: NumPy's npz, of plain arrays."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from paraph.errors import FileError, file_errors
from paraph.formats.files import PathLike, as_path, write_bytes
from paraph.limits import MAX_FILE_BYTES
from paraph.methods.default.calibration import Calibration
from paraph.methods.default.descriptor import HIDDEN, INPUTS, OUTPUTS, Descriptor
from paraph.methods.default.evidence import Descriptors
from paraph.methods.default.template import PERCENTILES, Norms, PenTemplate
from paraph.signature import Trajectory

_VERSION = 1
_DESCRIPTOR_SHAPES = ((INPUTS, HIDDEN), (HIDDEN,), (HIDDEN, OUTPUTS), (OUTPUTS,))
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


@dataclass(frozen=True, eq=False)
class PenModel:
    """The default method with a set of weights: the shipped ones, or what `paraph.train` gives."""

    name: ClassVar[str] = "default"
    calibrated: ClassVar[bool] = True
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
        file = as_path(path)
        with file_errors(str(file)):
            try:
                with zipfile.ZipFile(file) as archive:
                    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                        raise FileError(f"unpacks past the limit of {MAX_FILE_BYTES >> 20} MiB")
                    return _from_archive(archive)
            except (*_DAMAGE, MemoryError):
                raise FileError("is no whole model, such as `paraph train` writes") from None

    def save(self, path: PathLike) -> None:
        arrays: dict[str, Any] = {"version": _VERSION, "fitted_on": np.array(self.fitted_on, str)}
        arrays |= self.calibration._asdict() | self.norms._asdict()
        for name, descriptor in self.descriptors._asdict().items():
            arrays |= {f"{name}.{key}": layer for key, layer in descriptor._asdict().items()}
        stream = io.BytesIO()
        np.savez_compressed(stream, **arrays)
        write_bytes(stream.getvalue(), path)

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> PenTemplate:
        return PenTemplate(self.descriptors, self.calibration, self.norms, references)


def _from_archive(archive: zipfile.ZipFile) -> PenModel:
    def member(name: str) -> Any:
        return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)

    def numbers(name: str, shape: tuple[int, ...], kind: type = np.float64) -> Any:
        # The kernels trust these shapes, and a NaN would pass for a verdict.
        array = member(name)
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(name)
        return array.astype(kind, order="C") if shape else float(array)

    if (version := numbers("version", ())) != _VERSION:
        raise FileError(f"is a model of version {version:g}, which needs a newer paraph")
    layers = list(zip(Descriptor._fields, _DESCRIPTOR_SHAPES, strict=True))
    descriptors = Descriptors._make(
        Descriptor._make(numbers(f"{name}.{key}", shape, np.float32) for key, shape in layers)
        for name in Descriptors._fields
    )
    norms = Norms(numbers("strangeness", (2,)), numbers("spreads", (2, len(PERCENTILES))))
    calibration = Calibration(*(numbers(*entry) for entry in Calibration.shapes().items()))
    if calibration.bound <= 0:
        raise ValueError("bound")
    return PenModel(descriptors, calibration, norms, tuple(map(str, member("fitted_on"))))
