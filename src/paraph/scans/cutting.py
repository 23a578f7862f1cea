"""Cuts one signature's handwriting out of a page."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from paraph._support.arrays import Floats, Mask, Singles
from paraph.scans.darkness import darkness, find_strokes, is_light_on_dark, noise_floor
from paraph.scans.lifting import lift
from paraph.scans.mending import NO_PRINT, mended
from paraph.scans.morphology import dilated
from paraph.signature.scan import WHITE, Handwriting, Page

# These are shares of the box's longer side. Flourishes run out of a box, and are followed so far.
_REACH, _SLACK, _GAP, _MARGIN = 0.25, 0.05, 0.012, 0.06
# A longer signature is reduced to this, in pixels.
_LONGEST = 900
# A stroke belongs to the signature if this share of it lies in the box, or it is this share of
# all that does.
_MOSTLY_INSIDE, _MAIN_PART = 0.4, 0.25
_FAINTEST_SHARE = 0.15
# What spans less of its box than this is a leftover of print.
_LEAST_SPAN = 0.3
# So is what makes under this share of the ink, if no more of it has this chance of being by hand.
_SCRAP, _SURE = 0.15, 0.97
# The lifter is never sure of a signature of fewer pixels than this.
_TINY = 120
_SEARCHED_SIDE, _MOST_WIDENINGS = 640, 2
_OUTWARD = np.array([-1, -1, 1, 1])


class CutOut(NamedTuple):
    """A signature's handwriting, its `box` on the page, and its `share` of the ink around it."""

    signature: Handwriting
    box: Floats
    share: float


def cut_out(page: Page, box: Floats, source: str | None, *, alone: bool) -> CutOut | None:
    """None if the box holds no handwriting. One that holds only part of some is widened.

    A signature that is `alone` in a close-up with no print has all the strokes near it.
    """
    for _ in range(_MOST_WIDENINGS + 1):
        found = _cut_once(page, box, source, alone)
        if found is None or np.max(_OUTWARD * (found.box - box)) < 0.9 * _REACH * _length(box):
            break
        box = found.box
    return found


def box_of_all_ink(page: Page) -> Floats | None:
    zoom = math.ceil(max(page.image.size) / _SEARCHED_SIDE)
    grey = np.asarray(page.image.reduce(zoom).convert("L"))
    if (strokes := find_strokes(darkness(~grey if is_light_on_dark(grey) else grey))) is None:
        return None
    rows, columns = strokes.box
    box = zoom * np.array([columns.start, rows.start, columns.stop, rows.stop], np.float64)
    return np.asarray(np.minimum(box, page.image.size * 2))


def _length(box: Floats) -> float:
    return max(float((box[2:] - box[:2]).max()), 1)


def _cut_once(page: Page, box: Floats, source: str | None, alone: bool) -> CutOut | None:
    size, zoom = _length(box), min(_LONGEST / _length(box), 1)
    region = (box + _REACH * size * _OUTWARD).round().clip(0, page.image.size * 2)
    sides = np.ceil((region[2:] - region[:2]) * zoom).astype(int).tolist()
    if min(sides) < 1:
        return None
    picture = page.image.resize(sides, Image.Resampling.BICUBIC, tuple(region.tolist()), 2.0)
    corner = np.tile(region[:2], 2)
    left, top, right, bottom = (
        ((box + _SLACK * size * _OUTWARD - corner) * zoom).clip(0).astype(int)
    )
    inside = slice(top, bottom + 1), slice(left, right + 1)

    dark, ink, _, unfiltered = layers = lift(picture, size * zoom)
    floor = noise_floor(dark)
    if not (written := ink[inside][ink[inside] > floor]).size:
        return None
    floor = max(floor, _FAINTEST_SHARE * float(np.percentile(written, 90)))
    ink, inked = mended(layers, floor), dark > floor
    if alone and dark[inked & layers.printed].sum() < NO_PRINT * dark[inked].sum():
        inside = slice(None), slice(None)
    ink *= _attached(ink * (ink > floor), inside, math.ceil(_GAP * size * zoom))
    rows, columns = (np.flatnonzero((ink > floor).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return None

    left, top, right, bottom = bounds = np.r_[columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]
    if _length(bounds) < _LEAST_SPAN * size * zoom:
        return None
    share = float(ink[ink > floor].sum() / unfiltered[unfiltered > floor].sum(initial=1e-6))
    if size > _TINY and share < _SCRAP and np.mean(layers.chance[ink > floor] > _SURE) < _SCRAP:
        return None
    margin = math.ceil(_MARGIN * _length(bounds))
    kept = np.pad(ink, margin)[top : bottom + 2 * margin, left : right + 2 * margin]
    pixels = (WHITE * (1 - kept)).round().astype(np.uint8)
    return CutOut(
        Handwriting(pixels, source=source, stretch=max(page.zoom)),
        bounds / zoom + corner,
        share,
    )


def _attached(ink: Singles, inside: tuple[slice, slice], gap: int) -> Mask:
    """The strokes that belong in the box, with their soft edges."""
    labels, count = ndimage.label(dilated(ink > 0, 2 * gap + 1))
    inked, within = ink > 0, ink[inside] > 0
    whole = np.bincount(labels[inked], ink[inked], count + 1)
    boxed = np.bincount(labels[inside][within], ink[inside][within], count + 1)
    kept = (boxed > _MOSTLY_INSIDE * whole) | (boxed > _MAIN_PART * boxed.sum())
    return np.asarray(kept.take(labels))
