"""The writing in a scan, as points along the middle of its strokes."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from paraph._support.arrays import Indices, Points, Singles
from paraph._support.caching import per_signature
from paraph.scans.darkness import (
    NEIGHBOURS,
    Strokes,
    find_strokes,
    lengths_of,
    remove_specks,
)
from paraph.scans.ridges import DENSITY, WIDTH, Ridges, find_ridges
from paraph.signature import Scan
from paraph.signature.scan import WHITE

# The writing's longer side in pixels of the working sheet, which bounds the work on hairlines.
_LONGEST_SIDE = 1000
_MARGIN = 0.12
_SHORTEST_GROUP = 2.5 * WIDTH
# Ink this far from the rest, in radii, belongs to the signature only if it is this much of it.
_FAR, _LEAST_SHARE = 0.6, 0.06


class Tracing(NamedTuple):
    """Evenly spread `places`, as column - i row of the scan so that y points up.

    `axes` and `weights` are as in `Ridges`. `step` is the length that each point stands for, and
    `width` that of the strokes, both in pixels of the scan. `depth` is their usual darkness.
    """

    places: Points
    axes: Points
    weights: Singles
    step: float
    width: float
    depth: float


BLANK = Tracing(np.empty(0, complex), np.empty(0, complex), np.empty(0, np.float32), 1, 1, 1)


@per_signature
def trace(picture: Scan) -> Tracing:
    """Of ink on white, with nothing else. A blank picture has no places."""
    dark = 1 - picture.pixels * np.float32(1 / WHITE)
    if (strokes := find_strokes(dark)) is None:
        return BLANK
    sheet, corner, zoom = _working_sheet(dark, strokes)
    floor = strokes.floor / strokes.depth
    remove_specks(sheet, floor, _SHORTEST_GROUP)
    ridges = _writing(find_ridges(sheet, floor), sheet.shape)
    places = corner + (ridges.places + 0.5 + 0.5j) * zoom
    sizes = zoom / DENSITY, WIDTH * zoom
    return Tracing(places.conj(), ridges.axes.conj(), ridges.weights, *sizes, strokes.depth)


def _widened(box: tuple[slice, slice]) -> list[slice]:
    margin = math.ceil(_MARGIN * max(side.stop - side.start for side in box))
    return [slice(max(side.start - margin, 0), side.stop + margin) for side in box]


def _working_sheet(dark: Singles, strokes: Strokes) -> tuple[Singles, complex, float]:
    """The writing with strokes of one width and of depth 1; its corner; and its pixels' size."""
    rows, columns = _widened(strokes.box)
    longest = max(side.stop - side.start for side in strokes.box)
    zoom = max(strokes.width / WIDTH, longest / _LONGEST_SIDE)
    border = math.ceil(3 * zoom)
    part = np.pad(dark[rows, columns] / np.float32(strokes.depth), border)
    width, height = (max(int(side / zoom), 1) for side in part.shape[::-1])
    region = (0, 0, min(width * zoom, part.shape[1]), min(height * zoom, part.shape[0]))
    resized = Image.fromarray(part).resize((width, height), Image.Resampling.BICUBIC, region)
    return np.array(resized), complex(columns.start - border, rows.start - border), zoom


def _writing(ridges: Ridges, shape: tuple[int, ...]) -> Ridges:
    """Without specks, and without stray marks far from the rest."""
    groups = _groups(ridges.places, shape, WIDTH)
    ridges = ridges.where(lengths_of(groups, ridges.places)[groups] >= _SHORTEST_GROUP)
    if len(ridges.places):
        offsets = ridges.places - complex(*np.median([ridges.places.real, ridges.places.imag], 1))
        groups = _groups(ridges.places, shape, max(_FAR * np.median(np.abs(offsets)) / 2, WIDTH))
        sizes = np.bincount(groups)[groups]
        ridges = ridges.where(sizes >= min(_LEAST_SHARE * len(groups), sizes.max()))
    return ridges


def _groups(places: Points, shape: tuple[int, ...], cell: float) -> Indices:
    """A number for each place, shared by those that lie in touching cells."""
    at = (places.imag / cell).astype(np.intp), (places.real / cell).astype(np.intp)
    cells = np.zeros([int(side / cell) + 1 for side in shape], np.bool_)
    cells[at] = True
    return np.asarray(ndimage.label(cells, NEIGHBOURS)[0][at], np.intp)
