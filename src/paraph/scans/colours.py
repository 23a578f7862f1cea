"""Filters print of another colour out of a picture, which shows the strokes that lie under it."""

import numpy as np

from paraph._support.arrays import Mask, Pixels
from paraph.signature.scan import WHITE

_LUMA = np.array([0.299, 0.587, 0.114])
_LEAST_PIXELS, _DARKEST = 50, 12
_BRIGHTEST = np.float32(np.exp(0.1))
# Keeps the filter from leaning on differences of hue that are finer than a JPEG keeps.
_CAUTION = 0.005
# A filter must leave less than this share of the print to be worth its noise.
_WORTHWHILE = 0.6


def filtered(colours: Pixels, pen: Mask, printed: Mask) -> Pixels | None:
    """The picture in the one mix of colours that shows the pen and hides most of the print.

    None if the two are too alike. Optical densities are mixed, as those of two inks add up.
    """
    if min(pen.sum(), printed.sum()) < _LEAST_PIXELS:
        return None
    paper = np.maximum(np.median(colours[::8, ::8], axis=(0, 1)), _DARKEST).astype(np.float32)
    densities = np.log(paper / np.maximum(colours[pen], _DARKEST))
    others = np.log(paper / np.maximum(colours[printed], _DARKEST)).astype(np.float64)
    ink = densities.mean(axis=0)
    if not ink @ _LUMA > 0:
        return None
    power = others.T @ others / len(others)
    mix = np.linalg.solve(power + (_CAUTION * np.trace(power) + 1e-4) * np.eye(3), ink)
    mix *= (ink @ _LUMA) / (ink @ mix)
    if mix @ power @ mix > _WORTHWHILE**2 * (_LUMA @ power @ _LUMA):
        return None
    # The light that each level of each colour lets through.
    levels = np.maximum(np.arange(WHITE + 1), _DARKEST)[:, None]
    red, green, blue = ((levels / paper) ** mix).T.astype(np.float32)
    light = red.take(colours[..., 0]) * green.take(colours[..., 1]) * blue.take(colours[..., 2])
    return np.asarray((0.9 * WHITE * np.minimum(light, _BRIGHTEST)).round(), np.uint8)
