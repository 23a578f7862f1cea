"""Tells pictures that cannot be judged, or only in part, from good pictures of a signature."""

import math

import numpy as np

from paraph._support.arrays import Singles
from paraph._support.caching import per_signature
from paraph.ink.triviality import is_thin
from paraph.scans.darkness import darkness
from paraph.scans.finding import handwriting_of
from paraph.scans.skeleton import tracing_of
from paraph.signature.scan import WHITE, Handwriting, Scan

# Across the writing, in pixels and in widths of the pen. At 150 dpi, the first is one centimetre.
_LEAST_PIXELS, _LEAST_WIDTHS = 60, 9
# A signature is traced by a few thousand points.
_MOST_POINTS = 15_000
# Across the writing, in the least distance over which the picture goes from paper to ink.
_CLEAR_DETAIL = 60
# A standard fax has pixels twice as high as wide, and loses thin strokes whatever their size.
_FAX_STRETCH = 1.5
# A picture is a smudge if something is this dark, and so few of its edges would fit across it.
_VISIBLE, _SMUDGED_DETAIL, _GLANCE, _SHARP_EDGE = 0.05, 90, 600, 4
_TOO_COARSE = (
    "the image is too coarse or too blurred to judge: the signature must be at least "
    f"{_LEAST_PIXELS} pixels and {_LEAST_WIDTHS} pen widths across; scan at 150 dpi or more"
)


def absence(scan: Scan) -> str | None:
    """What to say if nothing is signed here. A tiny or blurred picture is too poor to tell."""
    if len(tracing_of(scan).places) or _is_tiny(scan) or _is_smudge(scan):
        return None
    if scan.page_count > 1:
        return f"no signature was found on its {scan.page_count} pages"
    return "the image is blank or unsigned: no signature was found; if it has one, give `crop`"


def flaw(scan: Scan) -> str | None:
    """Why the image cannot be judged, if it cannot."""
    tracing = tracing_of(scan)
    if _size(scan) < max(_LEAST_PIXELS, _LEAST_WIDTHS * tracing.width):
        return absence(scan) or _TOO_COARSE
    if len(tracing.places) > _MOST_POINTS:
        return "the image holds far more writing than a signature; give `crop`"
    return None


def triviality(scan: Scan) -> str | None:
    """What the mark is, in words, if it is too simple to be a signature. It must have no flaw."""
    places = tracing_of(scan).places
    return "a straight line" if is_thin(places - places.mean()) else None


def detail(scan: Scan) -> float:
    """How many edges of ink fit side by side across the writing. It must have no flaw."""
    picture = handwriting_of(scan)
    assert isinstance(picture, Handwriting)
    edge = _edge_width(1 - picture.pixels * np.float32(1 / WHITE))
    return _size(scan) / edge * (picture.stretch < _FAX_STRETCH)


def is_degraded(scan: Scan) -> bool:
    """Whether so much detail is lost that a genuine signature may well look like a forgery."""
    return detail(scan) < _CLEAR_DETAIL


def _size(scan: Scan) -> float:
    places = tracing_of(scan).places
    return abs(complex(np.ptp(places.real), np.ptp(places.imag))) if len(places) else 0


def _is_tiny(scan: Scan) -> bool:
    return scan.page_count == 1 and max(scan.pixels.shape) < _LEAST_PIXELS


@per_signature
def _is_smudge(scan: Scan) -> bool:
    image = next(scan.pages()).image
    grey = np.asarray(image.reduce(math.ceil(max(image.size) / _GLANCE)).convert("L"))
    if scan.page_count > 1 or min(grey.shape) < 2 or (dark := darkness(grey)).max() < _VISIBLE:
        return False
    return _edge_width(dark) > max(max(grey.shape) / _SMUDGED_DETAIL, _SHARP_EDGE)


def _edge_width(dark: Singles) -> float:
    """The least distance, in pixels, over which the picture goes from paper to ink."""
    inked = dark > dark.max() / 4
    slopes = np.hypot(*np.gradient(dark))[inked]
    return float(np.percentile(dark[inked], 95) / max(np.percentile(slopes, 95), 1 / WHITE))
