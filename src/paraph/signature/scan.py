"""A signature as a picture."""

import base64
import io
from collections.abc import Iterator
from dataclasses import FrozenInstanceError
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats, Pixels
from paraph.errors import SignatureError
from paraph.limits import MAX_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

WHITE = 255
# Left, top, right and bottom, in pixels.
Box: TypeAlias = tuple[int, int, int, int]


class Page(NamedTuple):
    """One upright page with square pixels, in grey or in colour.

    In the file's own pixels, it began at `corner`, and was lengthened by `zoom` across and down.
    """

    number: int
    image: "Image"
    corner: tuple[int, int] = (0, 0)
    zoom: tuple[float, float] = (1.0, 1.0)

    def to_file(self, box: ArrayLike) -> Box:
        """From the image's pixels to the file's, in which crops and boxes are given."""
        sides = np.divide(box, self.zoom * 2) + self.corner * 2
        left, top, right, bottom = sides.round().astype(int).tolist()
        return left, top, right, bottom

    def from_file(self, box: ArrayLike) -> Floats:
        return np.asarray(np.subtract(box, self.corner * 2) * (self.zoom * 2))


class Scan:
    """An immutable picture of a signature, or of a document that holds some.

    Parameters
    ----------
    pixels
        Grey levels by [row, column], from 0 for black to 255. Other types than `uint8` are
        stretched over that range. Three colours are taken too, and help to tell ink from print.
    source
        The file's name, for error messages.

    Raises
    ------
    SignatureError
        If the values make no picture.

    Examples
    --------
    >>> Scan([[0.0, 0.2], [1.0, 1.0]]).pixels.tolist()
    [[0, 51], [255, 255]]
    """

    kind: ClassVar[str] = "scan"
    source: str | None
    page_count: int = 1
    _levels: Pixels

    def __init__(self, pixels: ArrayLike, *, source: str | None = None) -> None:
        vars(self).update(_levels=_frozen(as_bytes(pixels)), source=source)

    @property
    def pixels(self) -> Pixels:
        return self._levels if self._levels.ndim == 2 else grey_of(next(self.pages()))

    @property
    def content(self) -> bytes:
        """The file that it was read from, or else its levels."""
        return self._levels.tobytes()

    def pages(self) -> Iterator[Page]:
        """One at a time, so that a long document takes no more memory than a short one."""
        from PIL import Image  # pen signatures need not wait for it

        yield Page(1, Image.fromarray(self._levels))

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _levels=_frozen(state["_levels"]))

    def __repr__(self) -> str:
        if self.page_count > 1:
            return f"<Scan of {self.page_count} pages>"
        height, width = self.pixels.shape
        return f"<Scan of {width} x {height} pixels>"

    def _repr_png_(self) -> bytes:
        return png(next(self.pages()).image)


class Handwriting(Scan):
    """A signature that was lifted off its page: ink on white, with nothing else."""

    # By how much one side was lengthened to make the pixels square.
    stretch: float

    def __init__(self, pixels: ArrayLike, *, source: str | None = None, stretch: float = 1) -> None:
        super().__init__(pixels, source=source)
        vars(self).update(stretch=stretch)


def grey_of(page: Page) -> Pixels:
    return np.asarray(page.image.convert("L"))


def _frozen(levels: Pixels) -> Pixels:
    # An array over bytes is a copy that nobody can make writable again.
    return np.frombuffer(levels.tobytes(), np.uint8).reshape(levels.shape)


def png(pixels: "ArrayLike | Image") -> bytes:
    """Grey or colour levels of eight bits, as a file."""
    from PIL import Image  # pen signatures need not wait for it

    stream = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.asarray(pixels))
    image.save(stream, "PNG", compress_level=1, icc_profile=None)
    return stream.getvalue()


def data_url(png_file: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png_file).decode()


def require_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise SignatureError(
            f"{width:,.0f} x {height:,.0f} pixels are past the limit of {MAX_PIXELS:,}"
        )


def as_bytes(pixels: ArrayLike) -> Pixels:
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
    if levels.dtype == np.uint8:
        return levels
    # Black stays at 0 where it can, so that the grain of a blank sheet is not magnified.
    low, high = min(float(levels.min()), 0), float(levels.max())
    if not np.isfinite(high - low):
        raise SignatureError("a pixel is NaN or infinite")
    stretched = (levels - np.float32(low)) * np.float32(WHITE / (high - low or 1))
    return np.asarray(stretched.round(), np.uint8)
