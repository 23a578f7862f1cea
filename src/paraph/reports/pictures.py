"""Signatures and pages as data URLs, for pages that load nothing."""

import base64
import io

import numpy as np
from PIL import Image

from paraph import scans
from paraph.ink.rendering import on_paper
from paraph.signature import Scan, Signature
from paraph.signature.scan import Box, Page

_SIDE, _PAGE_SIDE, _PEN = 900, 1200, 3.5
# A picture of more pixels than this may be a page, of which only the signature is wanted.
_CUT_OUT_PIXELS = 1_500_000
_MARGIN, _OUTWARD = 0.08, np.array([-1, -1, 1, 1])


def picture(signature: Signature, place: tuple[int, Box] | None = None) -> str:
    """A pen signature as ink, or a scan as it was scanned. `place` is a page and a box in it."""
    if not isinstance(signature, Scan):
        return _data_url(Image.fromarray(on_paper(signature, _SIDE, _PEN).pixels), _SIDE, "PNG")
    first = next(signature.pages()).image
    if place is None and first.width * first.height > _CUT_OUT_PIXELS:
        place = next(((each.page, each.box) for each in scans.signatures_in(signature)), None)
    if place is None:
        return _data_url(first, _SIDE, "JPEG")
    page = next(each for each in signature.pages() if each.number == place[0])
    box = page.from_file(place[1])
    box += _MARGIN * (box[2:] - box[:2]).max() * _OUTWARD
    return _data_url(page.image.crop(tuple(box.clip(0, page.image.size * 2))), _SIDE, "JPEG")


def preview(page: Page) -> str:
    return _data_url(page.image, _PAGE_SIDE, "JPEG")


def _data_url(image: Image.Image, side: int, kind: str) -> str:
    zoom = min(side / max(image.size), 1)
    size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    image.resize(size, reducing_gap=2).save(stream := io.BytesIO(), kind, quality=88)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(stream.getvalue()).decode()}"
