"""How much darker each pixel is than the paper around it, whatever the paper and the light."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Floats, Indices, Pixels, Points, Singles
from paraph.scans.morphology import closed

NEIGHBOURS = np.ones((3, 3), np.bool_)
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))

# Whatever is dark over this share of the writing's length is a shadow or a table, not ink.
_WIDEST_STROKE, _LEAST_WINDOW = 1 / 16, 9
_FAINTEST_INK, _FAINTEST_SHARE, _TIMES_THE_GRAIN = 0.04, 0.2, 5.0
# Keeps the noise of nearly black parts from being magnified.
_DARKEST_PAPER = 40
# A patch of ink is a speck unless it is this many times as long as strokes are wide.
_LEAST_LENGTH = 3.0


class Strokes(NamedTuple):
    """`depth` is the darkness of ordinary ink, `floor` the least that is ink, `width` in pixels.

    `box` holds the rows and columns of the writing.
    """

    depth: float
    floor: float
    width: float
    box: tuple[slice, slice]


def is_light_on_dark(grey: Pixels) -> bool:
    low, middle, high = np.percentile(grey[::2, ::2], [0.05, 50, 99.95])
    if high - middle <= (middle - low) / 2:
        return False
    # Thin lines stand out to one side of their surroundings, and a sheet's edge to both alike.
    relief = grey - ndimage.uniform_filter(grey, _window(max(grey.shape)) // 2 | 1, np.float32)
    return bool((relief * relief * relief).sum() > 0)


def darkness(grey: Pixels, size: float | None = None) -> Singles:
    """From 0 for paper to 1 for black. The writing is `size` pixels long, or fills the picture."""
    # The light is read from a smoothed copy, as the brightest pixel of a noisy patch is no guide.
    window = _window(size or max(grey.shape))
    paper = closed(ndimage.uniform_filter(grey, 3), window)
    dark = (paper - grey.astype(np.float32)) / np.maximum(paper, _DARKEST_PAPER)
    return np.asarray(dark - np.median(dark[::2, ::2]), np.float32)


def _window(size: float) -> int:
    return max(round(size * _WIDEST_STROKE), _LEAST_WINDOW) | 1


def noise_floor(dark: Singles) -> float:
    """The least darkness that stands out from the paper's grain."""
    grain = float(np.median(np.abs(dark[::2, ::2]))) / 0.6745
    return max(_FAINTEST_INK, _TIMES_THE_GRAIN * grain)


def find_strokes(dark: Singles) -> Strokes | None:
    """None if the sheet is blank, but for grain and specks."""
    floor = noise_floor(dark)
    inked = dark > floor
    if not inked.any():
        return None
    # Streaks and what shows through the paper are far fainter than the writing.
    clear = max(floor, _FAINTEST_SHARE * float(np.percentile(dark[inked], 90)))
    labels, _ = ndimage.label(dark > clear, NEIGHBOURS)
    at = np.flatnonzero(labels)
    patch, level = labels.ravel()[at] - 1, dark.ravel()[at]
    rows, columns = np.divmod(at, dark.shape[1])
    areas, lengths = np.bincount(patch), lengths_of(patch, columns + 1j * rows)
    long = (lengths**2 > _LEAST_LENGTH * areas) & (lengths > max(lengths.max() / 8, 6))
    if not long.any():
        return None
    kept = long[patch]
    rows, columns, level = rows[kept], columns[kept], level[kept]
    padded = np.pad(dark, 1)
    around = [padded[rows + 1 + down, columns + 1 + right] for down, right in _SIDES]
    above, below, left, right = np.abs(around - level)
    slopes = np.hypot(above + below, left + right)
    # Across a stroke, darkness sums to its depth times its width, and slope to twice its depth.
    width = 3.45 * float(level.sum() / slopes.sum())
    box = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
    depth = float(np.percentile(level, 75))
    return Strokes(depth, max(floor, _FAINTEST_SHARE * depth), width, box)


def lengths_of(groups: Indices, places: Points) -> Floats:
    """For each group of places, the length of a straight stroke that is as widely spread."""
    counts = np.maximum(np.bincount(groups), 1)
    means = (np.bincount(groups, places.real) + 1j * np.bincount(groups, places.imag)) / counts
    return np.asarray(
        np.sqrt(12 * np.bincount(groups, np.abs(places - means[groups]) ** 2) / counts)
    )


def remove_specks(dark: Singles, floor: float, longest: float) -> None:
    """Clear the patches of ink that touch no other and are at most so long."""
    labels, _ = ndimage.label(dark > floor, NEIGHBOURS)
    rows, columns = np.nonzero(labels)
    patch = labels[rows, columns]
    is_speck = (lengths_of(patch, columns + 1j * rows) < longest)[patch]
    dark[rows[is_speck], columns[is_speck]] = 0
