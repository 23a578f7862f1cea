"""Tells images that cannot be judged from pictures of a signature."""

import numpy as np

from paraph.ink.triviality import is_thin
from paraph.scans.tracing import trace
from paraph.signature import Scan

# Across the writing, in pixels and in widths of the pen. At 150 dpi, the first is one centimetre.
_LEAST_PIXELS, _LEAST_WIDTHS = 60, 9
# A signature is traced by a few thousand points.
_MOST_POINTS = 15_000


def flaw(scan: Scan) -> str | None:
    """Why the image cannot be judged, if it cannot."""
    tracing = trace(scan)
    places = tracing.places
    if len(places) == 0 and max(scan.pixels.shape) >= _LEAST_PIXELS:
        return "the image is blank: no writing stands out from the paper"
    size = abs(complex(np.ptp(places.real), np.ptp(places.imag))) if len(places) else 0
    if size < max(_LEAST_PIXELS, _LEAST_WIDTHS * tracing.width):
        return (
            "the image is too coarse to judge: the signature must be at least "
            f"{_LEAST_PIXELS} pixels and {_LEAST_WIDTHS} pen widths across; scan at 150 dpi or more"
        )
    if len(places) > _MOST_POINTS:
        return "the image holds far more writing than a signature; give `crop`"
    return None


def triviality(scan: Scan) -> str | None:
    """What the mark is, in words, if it is too simple to be a signature. It must have no flaw."""
    places = trace(scan).places
    return "a straight line" if is_thin(places - places.mean()) else None
