"""Filters print of another colour out of a picture, which shows the strokes that lie under it."""

import numpy as np

from paraph._support.arrays import Mask, Pixels
from paraph.signature.scan import WHITE

_LUMA = np.array([0.299, 0.587, 0.114])
_LEAST_PIXELS, _DARKEST = 50, 12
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
    densities = np.log(paper / np.maximum(colours, _DARKEST))
    ink, others = densities[pen].mean(axis=0), densities[printed].astype(np.float64)
    if not ink @ _LUMA > 0:
        return None
    power = others.T @ others / len(others)
    mix = np.linalg.solve(power + (_CAUTION * np.trace(power) + 1e-4) * np.eye(3), ink)
    mix *= (ink @ _LUMA) / (ink @ mix)
    if mix @ power @ mix > _WORTHWHILE**2 * (_LUMA @ power @ _LUMA):
        return None
    light = np.exp(-(densities @ mix.astype(np.float32)).clip(-0.1))
    return np.asarray((0.9 * WHITE * light).round(), np.uint8)
