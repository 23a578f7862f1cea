"""The writing in a scan, as points along the middle of its strokes."""

import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from paraph._support.arrays import Indices, Pixels, Points, Singles
from paraph._support.caching import per_signature
from paraph.scans.darkness import (
    NEIGHBOURS,
    Strokes,
    darkness,
    find_strokes,
    lengths_of,
    remove_specks,
)
from paraph.scans.ridges import DENSITY, WIDTH, Ridges, find_ridges
from paraph.scans.ruling import Line, erase, find_ruling
from paraph.signature import Scan

# Larger images are searched at a lower resolution, and then read where the writing is.
_MOST_PIXELS = 700_000
# The writing's longer side in pixels of the working sheet, which bounds the work on hairlines.
_LONGEST_SIDE = 1000
_MARGIN = 0.12
_SHORTEST_GROUP = 2.5 * WIDTH
# Ink this far from the rest, in radii, belongs to the signature only if it is this much of it.
_FAR, _LEAST_SHARE = 0.6, 0.06


class Tracing(NamedTuple):
    """Evenly spread `places`, as column - i row of the scan so that y points up.

    `axes` and `weights` are as in `Ridges`. `step` is the length that each point stands for, and
    `width` that of the strokes, both in pixels of the scan.
    """

    places: Points
    axes: Points
    weights: Singles
    step: float
    width: float


_BLANK = Tracing(np.empty(0, complex), np.empty(0, complex), np.empty(0, np.float32), 1.0, 1.0)


class _View(NamedTuple):
    """Part of a scan, from `corner` on, with `zoom` of its pixels to one of `dark`."""

    dark: Singles
    corner: complex
    zoom: float

    def place_of(self, pixel: Any) -> Any:
        return self.corner + (pixel + 0.5 + 0.5j) * self.zoom

    def pixel_at(self, place: complex) -> complex:
        return (place - self.corner) / self.zoom - 0.5 - 0.5j


@per_signature
def trace(scan: Scan) -> Tracing:
    """A blank scan has no places."""
    whole = _close_view(scan.pixels)
    for is_last in (False, False, True):
        if (strokes := find_strokes(whole.dark)) is None:
            return _BLANK
        view, floor = _working_view(whole, strokes)
        remove_specks(view.dark, floor, _SHORTEST_GROUP)
        ridges = find_ridges(view.dark, floor)
        if is_last or not (ruling := find_ruling(ridges)):
            break
        # Print passes for the pen, in width and in depth, so all is measured again without it.
        for line in ruling:
            ends = (whole.pixel_at(view.place_of(end)) for end in line)
            erase(whole.dark, Line(*ends), view.zoom / whole.zoom)
    ridges = _writing(ridges, view.dark.shape)
    places = view.place_of(ridges.places)
    step = view.zoom / DENSITY
    return Tracing(places.conj(), ridges.axes.conj(), ridges.weights, step, WIDTH * view.zoom)


def _close_view(pixels: Pixels) -> _View:
    corner = 0j
    while True:
        zoom = math.ceil(math.sqrt(pixels.size / _MOST_PIXELS))
        dark = darkness(np.asarray(Image.fromarray(pixels).reduce(zoom)))
        if zoom == 1 or (strokes := find_strokes(dark)) is None:
            return _View(dark, corner, zoom)
        rows, columns = (slice(s.start * zoom, s.stop * zoom) for s in _widened(strokes.box))
        if math.sqrt(pixels[rows, columns].size / _MOST_PIXELS) > zoom - 1:
            return _View(dark, corner, zoom)
        pixels, corner = pixels[rows, columns], corner + complex(columns.start, rows.start)


def _widened(box: tuple[slice, slice]) -> list[slice]:
    margin = math.ceil(_MARGIN * max(side.stop - side.start for side in box))
    return [slice(max(side.start - margin, 0), side.stop + margin) for side in box]


def _working_view(view: _View, strokes: Strokes) -> tuple[_View, float]:
    """The writing alone, with strokes of one width and of depth 1; and the floor of ink in it."""
    rows, columns = _widened(strokes.box)
    longest = max(side.stop - side.start for side in strokes.box)
    zoom = max(strokes.width / WIDTH, longest / _LONGEST_SIDE)
    border = math.ceil(3 * zoom)
    part = np.pad(view.dark[rows, columns] / np.float32(strokes.depth), border)
    width, height = (max(int(side / zoom), 1) for side in part.shape[::-1])
    region = (0, 0, min(width * zoom, part.shape[1]), min(height * zoom, part.shape[0]))
    resized = Image.fromarray(part).resize((width, height), Image.Resampling.BICUBIC, region)
    corner = view.corner + complex(columns.start - border, rows.start - border) * view.zoom
    return _View(np.array(resized), corner, view.zoom * zoom), strokes.floor / strokes.depth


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
