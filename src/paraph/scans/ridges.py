"""The middle of each stroke, to a fraction of a pixel, by Steger's method (1998)."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Floats, Indices, Mask, Points, Singles
from paraph._support.compiling import kernel
from paraph.scans.darkness import NEIGHBOURS

# Sheets are resampled to give strokes this width in pixels.
WIDTH = 2.6
# About so many points for each pixel of length.
DENSITY = 1.25
_BLUR = 1.15
# The curvature across a stroke of depth 1. A ridge starts at the first, and goes on at the second.
_STRONG, _WEAK = 0.06, 0.025
# The top of a blot or a crossing curves alike in all directions.
_ROUND = 0.25
# How far from a pixel the crest may lie; and how steeply it may fall, or every blot is a star.
_REACH, _STEEPEST = 0.65, 1.0


class Ridges(NamedTuple):
    """Evenly spread `places`, as column + i row.

    `axes` has the stroke's direction at twice its angle, so that it has no way round.
    `weights` grows with its width and darkness. Points of one `piece` touch each other.
    """

    places: Points
    axes: Points
    weights: Singles
    piece: Indices

    def where(self, kept: Mask) -> "Ridges":
        return Ridges._make(column[kept] for column in self)


def find_ridges(dark: Singles, floor: float) -> Ridges:
    """`dark` is 1 for ordinary ink, and nothing fainter than `floor` counts."""
    smooth = ndimage.gaussian_filter(dark, _BLUR, truncate=3)
    at, places, axes, strength = _crests(smooth, 0.6 * floor)
    mask = np.zeros(dark.shape, np.bool_)
    mask.ravel()[at] = True
    piece = ndimage.label(mask, NEIGHBOURS)[0].ravel()[at].astype(np.intp)
    strong = np.bincount(piece, strength > _STRONG) > 0
    return Ridges(places, axes, smooth.ravel()[at], piece).where(strong[piece])


@kernel
def _crests(smooth: Singles, floor: float) -> tuple[Indices, Points, Points, Floats]:
    rows, columns = smooth.shape
    most, count = 0, 0
    for level in smooth.ravel():
        most += int(level > floor)
    at, strength = np.empty(most, np.intp), np.empty(most)
    places, axes = np.empty(most, np.complex128), np.empty(most, np.complex128)
    for y in range(1, rows - 1):
        above, row, below = smooth[y - 1], smooth[y], smooth[y + 1]
        for x in range(1, columns - 1):
            if not row[x] > floor:
                continue
            xx, yy = row[x - 1] + row[x + 1] - 2 * row[x], above[x] + below[x] - 2 * row[x]
            xy = (above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]) / 4
            spread = math.sqrt((xx - yy) ** 2 + 4 * xy**2) + 1e-12
            curvature = (spread - xx - yy) / 2
            if curvature < _WEAK or spread < _ROUND * curvature:
                continue
            angle = math.atan2(2 * xy, xx - yy) / 2
            across = complex(-math.sin(angle), math.cos(angle))
            slope = complex(row[x + 1] - row[x - 1], below[x] - above[x]) / 2
            offset = slope * across.conjugate() / curvature
            if abs(offset.real) < _REACH and abs(offset.imag) < _STEEPEST:
                # This corrects Newton's step for a stroke with a bell's profile.
                crest = offset.real / (1 + offset.real**2 * curvature / row[x])
                at[count], places[count] = y * columns + x, complex(x, y) + crest * across
                axes[count], strength[count] = -across * across, curvature
                count += 1
    return at[:count], places[:count], axes[:count], strength[:count]
