"""A signature as a picture."""

import io
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Pixels
from paraph.errors import SignatureError
from paraph.limits import MAX_PIXELS

WHITE = 255


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Scan:
    """A picture of a signature, as read-only grey levels from 0 for black to 255, by [row, column].

    Levels of another type than `uint8` are stretched over that range, and three colours are
    averaged. `source` names the file in error messages.

    >>> Scan([[0.0, 0.2], [1.0, 1.0]]).pixels.tolist()
    [[0, 51], [255, 255]]
    """

    kind: ClassVar[str] = "scan"
    pixels: Pixels
    _: KW_ONLY
    source: str | None

    def __init__(self, pixels: ArrayLike, *, source: str | None = None) -> None:
        grey = _grey(pixels)
        # An array over bytes is a copy that nobody can make writable again.
        frozen = np.frombuffer(grey.tobytes(), np.uint8).reshape(grey.shape)
        vars(self).update(pixels=frozen, source=source)

    def __repr__(self) -> str:
        return f"<Scan of {self.pixels.shape[1]} x {self.pixels.shape[0]} pixels>"

    def _repr_png_(self) -> bytes:
        return png(self.pixels)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Scan, self.pixels, source=self.source), ()


def png(pixels: ArrayLike) -> bytes:
    """Grey or colour levels of eight bits, as a file."""
    from PIL import Image  # pen signatures need not wait for it

    stream = io.BytesIO()
    Image.fromarray(np.asarray(pixels)).save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def require_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise SignatureError(
            f"{width:,.0f} x {height:,.0f} pixels are past the limit of {MAX_PIXELS:,}"
        )


def _grey(pixels: ArrayLike) -> Pixels:
    expected = "pixels must be numbers, as [row, column] or [row, column, 3 colours]"
    try:
        levels = np.asarray(pixels)
    except ValueError:
        raise SignatureError(expected) from None
    if levels.dtype.kind not in "biuf" or levels.ndim < 2 or levels.shape[2:] not in ((), (3,)):
        raise SignatureError(expected)
    if levels.size == 0:
        raise SignatureError("the image has no pixels")
    require_size(levels.shape[1], levels.shape[0])
    if levels.ndim == 3:
        levels = levels.mean(axis=2, dtype=np.float32)
    if levels.dtype == np.uint8:
        return levels
    # Black stays at 0 where it can, so that the grain of a blank sheet is not magnified.
    low, high = min(float(levels.min()), 0), float(levels.max())
    if not np.isfinite(high - low):
        raise SignatureError("a pixel is NaN or infinite")
    stretched = (levels - np.float32(low)) * np.float32(WHITE / (high - low or 1))
    return np.asarray(stretched.round(), np.uint8)
