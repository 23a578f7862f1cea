"""A model's file: NumPy's npz, of plain arrays."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.files import PathLike, as_path, write_bytes
from paraph.errors import FileError, file_errors
from paraph.limits import MAX_FILE_BYTES
from paraph.methods.learned.migrations import MIGRATIONS

Settings = TypeVar("Settings", bound=tuple[Any, ...])

VERSION = 4
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


class ModelFile:
    """A file's arrays, brought up to this version. A bad one raises KeyError or ValueError."""

    def __init__(self, arrays: dict[str, Any]) -> None:
        self._arrays = arrays
        if (version := self.numbers("version")) not in range(1, VERSION + 1):
            raise FileError(f"is a model of version {version:g}, which needs a newer paraph")
        for migrate in MIGRATIONS[int(version) - 1 :]:
            self._arrays = migrate(self._arrays)
        self.kind = str(self._arrays["kind"])

    def numbers(self, name: str, shape: tuple[int | None, ...] = (), kind: type = float) -> Any:
        """An array of this shape, where None is any length; or with no shape, a float."""
        # The kernels trust these shapes, and a NaN would pass for a verdict.
        array = np.asarray(self._arrays[name])
        fits = all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
        if not (fits and array.size and np.isfinite(array).all()):
            raise ValueError(name)
        return array.astype(kind, order="C") if shape else float(array)

    def positive(self, name: str, shape: tuple[int | None, ...] = ()) -> Any:
        if np.min(found := self.numbers(name, shape)) <= 0:
            raise ValueError(name)
        return found

    def rising(self, name: str) -> Floats:
        found: Floats = self.positive(name, (None,))
        if (np.diff(found) <= 0).any():
            raise ValueError(name)
        return found

    def words(self, name: str) -> tuple[str, ...]:
        return tuple(map(str, self._arrays[name]))

    def places(self, name: str, known: Sequence[str]) -> list[int]:
        """Where each of these words stands among the `known` ones."""
        if not set(words := self.words(name)) <= set(known):
            raise FileError(f"has {name} that need a newer paraph")
        return list(map(known.index, words))

    def settings(self, example: Settings) -> Settings:
        """A named tuple of positive numbers, and tuples of them, that is shaped as the example."""
        named: Mapping[str, Any] = example._asdict()  # type: ignore[attr-defined]
        found = (self.positive(f"settings.{k}", np.shape(v)) for k, v in named.items())
        return type(example)(*(tuple(v.tolist()) if np.ndim(v) else v for v in found))


def prefixed(prefix: str, values: Any) -> dict[str, Any]:
    """The fields of a named tuple, under the names that a file gives them."""
    return {f"{prefix}.{name}": value for name, value in values._asdict().items()}


@contextmanager
def open_model(path: PathLike) -> Iterator[ModelFile]:
    file = as_path(path)
    with file_errors(str(file)):
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                    raise FileError(f"unpacks past the limit of {MAX_FILE_BYTES >> 20} MiB")
                arrays = {
                    name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                    for name in archive.namelist()
                }
            yield ModelFile(arrays)
        except (*_DAMAGE, MemoryError):
            raise FileError("is not a complete model file") from None


def save_model(arrays: Mapping[str, Any], path: PathLike) -> None:
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays)
    write_bytes(stream.getvalue(), path)


def digest(arrays: Mapping[str, Any]) -> str:
    """A short name that differs between models."""
    total = hashlib.sha256()
    for name in sorted(arrays):
        array = np.asarray(arrays[name])
        array = array.astype("<f8") if array.dtype.kind in "iuf" else array
        total.update(f"{name}{array.shape}".encode() + array.tobytes())
    return total.hexdigest()[:12]
