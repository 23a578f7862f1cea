"""Pictures of signatures: the usual image files, and with an extra, HEIC and a page of a PDF."""

import io
import re
import threading
import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from paraph._support.arrays import Pixels
from paraph.errors import ArgumentError, FileError, ParaphError, import_extra
from paraph.formats.hints import Hints
from paraph.limits import MAX_PIXELS
from paraph.signature.scan import WHITE, Scan, require_size

# Pillow knows more, but some of those run other programs, as EPS does.
_FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF"]
_MOST_KEPT_PIXELS = 2_000_000
_PDF_DPI, _POINTS_AN_INCH = 300, 72
_HEIF = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", re.DOTALL)
# Neither PDFium nor the filters on warnings are safe for two threads at once.
_OPENING = threading.Lock()


def loads(data: bytes, source: str | None, hints: Hints) -> Scan:
    scan = _decoded(data, source, hints)
    return scan if scan.pixels.size <= _MOST_KEPT_PIXELS else PackedScan(data, source, hints)


def from_array(pixels: NDArray[Any], hints: Hints) -> Scan:
    _page_index(hints.page, 1)
    if hints.crop is not None:
        left, top, right, bottom = _region(hints.crop, pixels.shape[1], pixels.shape[0])
        pixels = pixels[top:bottom, left:right]
    return Scan(pixels)


def _decoded(data: bytes, source: str | None, hints: Hints) -> Scan:
    crop, page = hints.crop, hints.page
    try:
        with _OPENING, warnings.catch_warnings(action="ignore"):
            image = _pdf_page(data, page) if data.startswith(b"%PDF") else _opened(data, page)
        image.load()
    except ParaphError:
        raise
    except Image.DecompressionBombError:
        raise FileError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
    except Exception:  # decoders raise many kinds of error at damaged files
        raise FileError("the image is truncated, damaged or locked") from None
    if crop is not None:
        image = image.crop(_region(crop, *image.size))
    # Converting would clip these to eight bits, where `Scan` scales them.
    deep = image.mode.startswith(("I", "F"))
    return Scan(np.asarray(image if deep else _grey(image)), source=source)


class PackedScan(Scan):
    """Keeps the file's bytes and decodes them when asked, as many scans would fill gigabytes."""

    _data: bytes
    _hints: Hints

    def __init__(self, data: bytes, source: str | None, hints: Hints) -> None:
        vars(self).update(_data=data, source=source, _hints=hints)

    @property
    def pixels(self) -> Pixels:
        return _decoded(self._data, self.source, self._hints).pixels

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedScan, (self._data, self.source, self._hints)


def _opened(data: bytes, page: int | None) -> Image.Image:
    formats = _FORMATS
    if _HEIF.match(data):
        import_extra("pillow_heif", "documents", "reading HEIC").register_heif_opener()
        formats = ["HEIF"]
    image = Image.open(io.BytesIO(data), formats=formats)
    # Other formats' further frames are previews or animation.
    if index := _page_index(page, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
        image.seek(index)
    require_size(*image.size)
    image.draft("L", None)
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _pdf_page(data: bytes, page: int | None) -> Image.Image:
    pdfium = import_extra("pypdfium2", "documents", "reading a PDF")
    with pdfium.PdfDocument(data) as document:
        document.init_forms()  # or else what was signed into a form is not drawn
        sheet, scale = document[_page_index(page, len(document))], _PDF_DPI / _POINTS_AN_INCH
        require_size(*(side * scale for side in sheet.get_size()))
        image: Image.Image = sheet.render(scale=scale, grayscale=True).to_pil()
        return image.copy()


def _page_index(page: int | None, pages: int) -> int:
    if page is None and pages > 1:
        raise FileError(f"has {pages} pages; choose one with `page`")
    if page is not None and page > pages:
        raise FileError(f"has no page {page}; the last is {pages}")
    return (page or 1) - 1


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


def _grey(image: Image.Image) -> Image.Image:
    if image.mode == "LAB":
        return image.getchannel("L")
    if not image.has_transparency_data:
        return image.convert("L")
    grey, opacity = image.convert("RGBA").convert("LA").split()
    # A page in a dark theme draws white on a canvas that is mostly clear.
    darkest = next((level for level, count in enumerate(grey.histogram(opacity)) if count), 0)
    sheet = Image.new("L", image.size, 0 if darkest > 0.8 * WHITE else WHITE)
    sheet.paste(grey, mask=opacity)
    return sheet
