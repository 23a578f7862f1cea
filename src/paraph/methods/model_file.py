"""A model's file: NumPy's npz, of plain arrays."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from paraph.errors import FileError, file_errors
from paraph.formats.files import PathLike, as_path, write_bytes
from paraph.limits import MAX_FILE_BYTES
from paraph.methods.scoring import Calibration

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


class ModelFile:
    """Only models of scans name their `kind`."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.kind = str(self._member("kind")) if "kind.npy" in archive.namelist() else "pen"
        self.fitted_on = tuple(map(str, self._member("fitted_on")))

    def require(self, kind: str, version: int) -> None:
        if self.kind != kind:
            raise FileError(f"is no {kind} model")
        if (found := self.numbers("version", ())) != version:
            raise FileError(f"is a model of version {found:g}, which needs a newer paraph")

    def numbers(self, name: str, shape: tuple[int, ...], kind: type = np.float64) -> Any:
        # The kernels trust these shapes, and a NaN would pass for a verdict.
        array = self._member(name)
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(name)
        return array.astype(kind, order="C") if shape else float(array)

    def calibration(self, cases: int, terms: int) -> Calibration:
        shapes = Calibration.shapes(cases, terms)
        calibration = Calibration(*(self.numbers(*entry) for entry in shapes.items()))
        if calibration.bound <= 0:
            raise ValueError("bound")
        return calibration

    def _member(self, name: str) -> Any:
        return np.load(io.BytesIO(self._archive.read(f"{name}.npy")), allow_pickle=False)


@contextmanager
def open_model(path: PathLike) -> Iterator[ModelFile]:
    file = as_path(path)
    with file_errors(str(file)):
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                    raise FileError(f"unpacks past the limit of {MAX_FILE_BYTES >> 20} MiB")
                yield ModelFile(archive)
        except (*_DAMAGE, MemoryError):
            raise FileError("is no whole model, such as `paraph train` writes") from None


def save_model(arrays: Mapping[str, Any], path: PathLike) -> None:
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays)
    write_bytes(stream.getvalue(), path)


def digest(arrays: Mapping[str, Any]) -> str:
    """A short name that differs between models."""
    content = b"".join(np.asarray(arrays[name]).tobytes() for name in sorted(arrays))
    return hashlib.sha256(content).hexdigest()[:8]
