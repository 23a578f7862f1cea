"""Pictures and documents: the usual image files, PDF, and with an extra, HEIC."""

import io
import math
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
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import TiffImageFile

from paraph._support.arrays import Pixels
from paraph.errors import ArgumentError, FileError, ParaphError, file_errors, import_extra
from paraph.formats.hints import Hints
from paraph.limits import MAX_PAGES, MAX_PIXELS
from paraph.signature.scan import WHITE, Page, Scan, as_bytes, grey_of, require_size

# Pillow knows more, but some of those run other programs, as EPS does.
_FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "AVIF"]
_HEIF = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.DOTALL)
# Beyond these, two resolutions differ too little to matter, or are a mistake in the file.
_LEAST_STRETCH, _MOST_STRETCH = 1.06, 4.5
# The filters on warnings are not safe for two threads at once.
_OPENING = threading.Lock()
_STRIP_ROWS = 512
# How TIFF's two tags mark a frame that is no page.
_REDUCED_OR_MASK, _OLD_REDUCED = 0b101, 2
# A larger picture than an A4 page at 600 dpi is read in grey, which takes a quarter of the memory.
_MOST_COLOUR_PIXELS = 36_000_000
# What sets a picture upright, by its EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class _Latest(threading.local):
    """A file is mostly used right after it is read, so each thread keeps its last decoded page."""

    def __init__(self) -> None:
        self.page: WeakKeyDictionary[ImageFile, Page] = WeakKeyDictionary()


_latest = _Latest()


class ImageFile(Scan):
    """Keeps the file's bytes and decodes them when asked, as many pages would fill gigabytes.

    `pixel_count` is over all its pages, and is known before any is decoded.
    """

    pixel_count: int
    _data: bytes
    _hints: Hints
    _frames: dict[int, int]

    def __init__(self, data: bytes, source: str | None, hints: Hints) -> None:
        with _decoding():
            sizes = _page_sizes(data, hints.page)
        if len(sizes) > MAX_PAGES:
            raise FileError(f"has pages past the limit of {MAX_PAGES}; choose one with `page`")
        vars(self).update(_data=data, source=source, _hints=hints)
        vars(self).update(
            page_count=len(sizes), pixel_count=sum(each for _, each in sizes.values())
        )
        vars(self).update(_frames={number: index for number, (index, _) in sizes.items()})

    @property
    def content(self) -> bytes:
        return self._data

    @property
    def pixels(self) -> Pixels:
        if self.page_count > 1:
            raise FileError(
                f"has {self.page_count} pages; choose one with `page`", source=self.source
            )
        return grey_of(next(self.pages()))

    def pages(self) -> Iterator[Page]:
        for number, index in self._frames.items():
            if (page := _latest.page.get(self)) is None or page.number != number:
                _latest.page.clear()
                with file_errors(self.source):
                    page = _latest.page[self] = _decoded(
                        self._data, number, index, self._hints.crop
                    )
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


def _page_sizes(data: bytes, page: int | None) -> dict[int, tuple[int, int]]:
    """The frame and pixel count of one page, or of all, up to just past the limit on pages."""

    def chosen(count: int) -> range:
        _require_page(page, count)
        return range(page - 1, page) if page else range(min(count, MAX_PAGES + 1))

    if data.startswith(b"%PDF"):
        from paraph.formats import pdf  # slow to import

        return {n + 1: (n, pixels) for n, pixels in pdf.page_sizes(data, chosen).items()}
    with _OPENING, warnings.catch_warnings(action="ignore"):
        frames = _frames(_opened(data))
    sizes = {number + 1: frames[number] for number in chosen(len(frames))}
    for _, size in sizes.values():
        require_size(*size)
    return {number: (index, math.prod(size)) for number, (index, size) in sizes.items()}


def _frames(image: Image.Image) -> list[tuple[int, tuple[int, int]]]:
    """The index and size of each page. Other formats' further frames are previews or animation."""
    if not isinstance(image, TiffImageFile):
        return [(0, image.size)]
    frames = []
    for index in range(image.n_frames):
        image.seek(index)
        is_reduced = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _REDUCED_OR_MASK
        if not (is_reduced or image.tag_v2.get(ExifTags.Base.SubfileType) == _OLD_REDUCED):
            frames.append((index, image.size))
    return frames or [(image.tell(), image.size)]


def _decoded(data: bytes, number: int, index: int, crop: Sequence[float] | None) -> Page:
    with _decoding():
        if data.startswith(b"%PDF"):
            from paraph.formats import pdf

            image, tall = pdf.render(data, index), 1.0
        else:
            image, tall = _upright(data, index)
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
    if _HEIF.match(data) and b"avif" not in data[:64]:
        import_extra("pillow_heif", "documents", "reading HEIC").register_heif_opener()
        return Image.open(io.BytesIO(data), formats=["HEIF"])
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _upright(data: bytes, index: int) -> tuple[Image.Image, float]:
    """Turned as its tags say; and the height of its pixels over their width."""
    with _OPENING, warnings.catch_warnings(action="ignore"):
        image = _opened(data)
        if index:
            image.seek(index)
        tall = _pixel_height(image)
    image.load()  # slow, so other threads must not wait for it
    with _OPENING, warnings.catch_warnings(action="ignore"):
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    image = _plain(image)
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image, tall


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
        pixels = as_bytes(np.asarray(image))
        # Pillow turns round only the levels of eight bits or fewer.
        tags = getattr(image, "tag_v2", {})
        white_is_zero = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
        return Image.fromarray(~pixels if white_is_zero else pixels)
    if image.mode == "LAB":
        return image.getchannel("L")
    is_grey = image.mode in ("1", "L", "LA") or image.width * image.height > _MOST_COLOUR_PIXELS
    mode = "L" if is_grey else "RGB"
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    # A strip at a time, as several whole copies of a large picture would take a gigabyte.
    strips = [
        (0, top, image.width, min(top + _STRIP_ROWS, image.height))
        for top in range(0, image.height, _STRIP_ROWS)
    ]
    levels = np.zeros(WHITE + 1)
    for strip in strips:
        grey, opacity = image.crop(strip).convert("RGBA").convert("LA").split()
        levels += grey.histogram(opacity)
    # A page in a dark theme draws white on a canvas that is mostly clear.
    ground = "black" if np.argmax(levels > 0) > 0.8 * WHITE else "white"
    sheet = Image.new(mode, image.size)
    for strip in strips:
        part = image.crop(strip).convert("RGBA")
        flat = Image.new(mode, part.size, ground)
        flat.paste(part.convert(mode), mask=part.getchannel("A"))
        sheet.paste(flat, strip)
    return sheet
