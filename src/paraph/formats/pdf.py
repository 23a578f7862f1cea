"""The pages of a PDF as pictures, with what was signed into its forms and annotations."""

import math
import threading
from collections.abc import Callable

import pypdfium2 as pdfium
from PIL import Image

from paraph.limits import MAX_PIXELS

_DPI, _POINTS_AN_INCH = 300, 72
# Some programs make a point of each pixel of a scan. Such a huge page is drawn at this size.
_PIXELS_OF_A_HUGE_PAGE = 12_000_000
# PDFium is not safe for two threads at once.
_LOCK = threading.Lock()


def page_sizes(data: bytes, chosen: Callable[[int], range]) -> dict[int, int]:
    """The pixels that drawing gives, for the pages that are `chosen` from their number."""
    with _LOCK, pdfium.PdfDocument(data) as document:
        areas = {index: math.prod(document.get_page_size(index)) for index in chosen(len(document))}
    return {index: round(area * _scale(area) ** 2) for index, area in areas.items()}


def _scale(area: float) -> float:
    scale = _DPI / _POINTS_AN_INCH
    return scale if area * scale**2 <= MAX_PIXELS else math.sqrt(_PIXELS_OF_A_HUGE_PAGE / area)


def render(data: bytes, index: int) -> Image.Image:
    # Opened anew for each page, as an open document keeps every picture that it has drawn.
    with _LOCK, pdfium.PdfDocument(data) as document:
        page = document[index]
        scale = _scale(math.prod(page.get_size()))
        if pdfium.raw.FPDFPage_GetAnnotCount(page):
            # PDFium draws widgets only for a form that it has loaded, and loading one may redraw
            # them blank. So they are merged into the page. That drops annotations which have no
            # appearance, until a first drawing has given them one.
            page.render(scale=scale / 64).close()
            pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
            page.close()
            page = document[index]
        # The sides are rounded up. One pixel too many would blur a scan that fills the page.
        bitmap = page.render(scale=scale - 0.5 / max(page.get_size()))
        image: Image.Image = bitmap.to_pil()
        bitmap.close()
        return image
