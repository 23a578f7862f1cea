"""Pictures and documents: the usual image files, PDF, and with an extra, HEIC."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from paraph._support.arrays import Pixels
from paraph.errors import ArgumentError, FileError, ParaphError, file_errors, import_extra
from paraph.formats.hints import Hints
from paraph.limits import MAX_PAGES, MAX_PIXELS
from paraph.signature.scan import WHITE, Page, Scan, as_bytes, grey_of, require_size

# Pillow knows more, but some of those run other programs, as EPS does.
_FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF"]
_HEIF = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.DOTALL)
# Beyond these, two resolutions differ too little to matter, or are a mistake in the file.
_LEAST_STRETCH, _MOST_STRETCH = 1.06, 4.5
# The filters on warnings are not safe for two threads at once.
_OPENING = threading.Lock()
# A file is mostly used right after it is read, so the page that was last decoded is kept.
_latest: "WeakKeyDictionary[ImageFile, Page]" = WeakKeyDictionary()


class ImageFile(Scan):
    """Keeps the file's bytes and decodes them when asked, as many pages would fill gigabytes."""

    _data: bytes
    _hints: Hints

    def __init__(self, data: bytes, source: str | None, hints: Hints) -> None:
        with _decoding():
            count = _page_count(data)
        _require_page(hints.page, count)
        if count > MAX_PAGES and hints.page is None:
            raise FileError(
                f"has {count:,} pages, past the limit of {MAX_PAGES}; choose one with `page`"
            )
        vars(self).update(
            _data=data, source=source, _hints=hints, page_count=1 if hints.page else count
        )
        next(self.pages())  # a damaged file is refused as it is read

    @property
    def pixels(self) -> Pixels:
        if self.page_count > 1:
            raise FileError(
                f"has {self.page_count} pages; choose one with `page`", source=self.source
            )
        return grey_of(next(self.pages()))

    def pages(self) -> Iterator[Page]:
        first = self._hints.page or 1
        for number in range(first, first + self.page_count):
            if (page := _latest.get(self)) is None or page.number != number:
                _latest.clear()
                with file_errors(self.source):
                    page = _latest[self] = _decoded(self._data, number, self._hints.crop)
            yield page

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def from_array(pixels: NDArray[Any], hints: Hints) -> Scan:
    _require_page(hints.page, 1)
    if hints.crop is not None:
        left, top, right, bottom = _region(hints.crop, pixels.shape[1], pixels.shape[0])
        return _CroppedArray(pixels[top:bottom, left:right], (left, top))
    return Scan(pixels)


class _CroppedArray(Scan):
    _corner: tuple[int, int]

    def __init__(self, pixels: NDArray[Any], corner: tuple[int, int]) -> None:
        super().__init__(pixels)
        vars(self).update(_corner=corner)

    def pages(self) -> Iterator[Page]:
        return (page._replace(corner=self._corner) for page in super().pages())


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except ParaphError:
        raise
    except Image.DecompressionBombError:
        raise FileError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
    except Exception:  # decoders raise many kinds of error at damaged files
        raise FileError("the image is truncated, damaged or locked") from None


def _page_count(data: bytes) -> int:
    if data.startswith(b"%PDF"):
        from paraph.formats import pdf  # slow to import

        return pdf.page_count(data)
    if not data.startswith((b"II", b"MM")):
        return 1  # other formats' further frames are previews or animation
    with _OPENING, warnings.catch_warnings(action="ignore"):
        return getattr(_opened(data), "n_frames", 1)


def _decoded(data: bytes, number: int, crop: Sequence[float] | None) -> Page:
    with _decoding():
        if data.startswith(b"%PDF"):
            from paraph.formats import pdf

            image, tall = pdf.render(data, number - 1), 1.0
        else:
            image, tall = _upright(data, number - 1)
    corner = (0, 0)
    if crop is not None:
        region = _region(crop, *image.size)
        image, corner = image.crop(region), region[:2]
    if not _LEAST_STRETCH < max(tall, 1 / tall) < _MOST_STRETCH:
        return Page(number, image, corner)
    zoom = max(1 / tall, 1), max(tall, 1)
    size = round(image.width * zoom[0]), round(image.height * zoom[1])
    require_size(*size)
    return Page(number, image.resize(size, Image.Resampling.BICUBIC), corner, zoom)


def _opened(data: bytes) -> Image.Image:
    if _HEIF.match(data):
        import_extra("pillow_heif", "documents", "reading HEIC").register_heif_opener()
        return Image.open(io.BytesIO(data), formats=["HEIF"])
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _upright(data: bytes, index: int) -> tuple[Image.Image, float]:
    """Turned as its tags say; and the height of its pixels over their width."""
    with _OPENING, warnings.catch_warnings(action="ignore"):
        image = _opened(data)
        if index:
            image.seek(index)
        require_size(*image.size)
        tall = _pixel_height(image)
        ImageOps.exif_transpose(image, in_place=True)
    return _plain(image), tall


def _pixel_height(image: Image.Image) -> float:
    """Once the image is upright. A fax's pixels are twice as high as wide."""
    if image.format not in ("TIFF", "PNG"):
        return 1.0
    across, down = map(float, image.info.get("dpi") or image.info.get("resolution") or (1, 1))
    if not (across > 0 and down > 0):
        return 1.0
    is_sideways = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return down / across if is_sideways else across / down


def _require_page(page: int | None, pages: int) -> None:
    if (page or 1) > pages:
        raise FileError(f"has no page {page or 1}; the last is {pages}")


def _region(crop: Sequence[float], width: int, height: int) -> tuple[int, int, int, int]:
    sides = list(crop) if isinstance(crop, Sequence | np.ndarray) else []
    if len(sides) != 4 or not all(isinstance(s, Real) and np.isfinite(s) for s in sides):
        raise ArgumentError("crop must be four numbers: left, top, right and bottom")
    if max(sides) <= 1:
        sides = [side * size for side, size in zip(sides, (width, height) * 2, strict=True)]
    left, top, right, bottom = map(round, sides)
    if not (0 <= left < right <= width and 0 <= top < bottom <= height):
        raise ArgumentError(
            f"crop must give left, top, right and bottom within the {width} x {height} pixels "
            "of the image, or as fractions of it"
        )
    return left, top, right, bottom


def _plain(image: Image.Image) -> Image.Image:
    """As eight bits of grey or of each colour, with nothing transparent."""
    if image.mode.startswith(("I", "F")):  # converting would clip these, not scale them
        return Image.fromarray(as_bytes(np.asarray(image)))
    if image.mode == "LAB":
        return image.getchannel("L")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        image.load()
        return image if image.mode == mode else image.convert(mode)
    image = image.convert("RGBA")
    grey, opacity = image.convert("LA").split()
    # A page in a dark theme draws white on a canvas that is mostly clear.
    darkest = next((level for level, count in enumerate(grey.histogram(opacity)) if count), 0)
    sheet = Image.new(mode, image.size, "black" if darkest > 0.8 * WHITE else "white")
    sheet.paste(image.convert(mode), mask=opacity)
    return sheet
