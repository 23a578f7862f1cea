"""Makes the lifter's strokes whole and even again where they crossed print."""

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Singles
from paraph.scans.darkness import NEIGHBOURS
from paraph.scans.lifting import Layers
from paraph.scans.morphology import dilated

# Ink is all by hand if less than this share of it is plainly print, and this much is handwriting.
NO_PRINT, _MOSTLY_HAND = 0.03, 0.8
# A patch is all print if it has less handwriting than these shares of itself and of the signature.
_MOSTLY_PRINT, _SMALL_PATCH = 0.4, 0.04
_DARKEST_PEN_PERCENTILE = 85
_SURE = 0.85


def mended(layers: Layers, floor: float) -> Singles:
    """Nothing fainter than `floor` is ink."""
    labels, _ = ndimage.label(layers.dark > floor, NEIGHBOURS)
    at = labels > 0
    patch, (dark, by_hand, printed) = (
        labels[at],
        (each[at] for each in (*layers[:2], layers.printed)),
    )
    whole, written, plain = (
        np.bincount(patch, each)[patch] for each in (dark, by_hand, dark * printed)
    )
    is_clean = (plain < NO_PRINT * whole) & (written > _MOSTLY_HAND * whole)
    # Ruling joins all that it touches into one patch, so only small ones are cleared.
    is_print = written < np.minimum(_MOSTLY_PRINT * whole, _SMALL_PATCH * by_hand.sum())
    ink = layers.by_hand.clip(0, 1)
    ink[at] = np.select([is_clean, is_print], [dark, 0], by_hand).clip(0, 1)

    crossed = np.zeros(ink.shape, np.bool_)
    crossed[at] = dark - ink[at] > floor
    if not crossed.any():
        return ink
    _clear_leftovers(ink, layers, floor)
    crossed = dilated(crossed, 5)
    if (clear := ink[~crossed & (ink > floor)]).size:
        # What is darker there than the pen is elsewhere is print that shows through.
        np.minimum(ink, np.percentile(clear, _DARKEST_PEN_PERCENTILE), out=ink, where=crossed)
    return ink


def _clear_leftovers(ink: Singles, layers: Layers, floor: float) -> None:
    """Small pieces that were cut from print stay only if the network is sure of them."""
    labels, _ = ndimage.label(ink > floor, NEIGHBOURS)
    at = labels > 0
    piece, kept, dark = labels[at], ink[at], layers.dark[at]
    whole, sure, cut = (
        np.bincount(piece, each)[piece] for each in (kept, kept * layers.chance[at], kept < dark)
    )
    ink[at] *= (sure >= _SURE * whole) | (whole > _SMALL_PATCH * kept.sum()) | (cut == 0)
