"""Finds the printed lines that the lifter hesitates over, as hands draw straight strokes too."""

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Mask, Singles
from paraph.scans.darkness import NEIGHBOURS

# A logit is doubtful under this, and under this share of what the signature's strokes get.
_SURE_LOGIT, _SURE_SHARE = 3.5, 0.55
# Where a long line leads on, a logit is doubtful under this share.
_SHARE_ON_A_LINE = 0.75
_ALL_BY_HAND = 0.95
# In the lifter's pixels: the length of a line and of a long one, and the breadth of either.
_SHORTEST, _LONG, _BROADEST = 14, 30, 3.6


def doubtful_lines(logit: Singles, inked: Mask) -> Mask:
    """None in a picture without print, where a doubtful stroke can only be by hand."""
    written, lines = inked & (logit > 0), np.zeros_like(inked)
    if written.sum() >= _ALL_BY_HAND * inked.sum() or not written.any():
        return lines
    usual = float(np.median(logit[written]))
    is_doubtful = logit < min(_SURE_SHARE * usual, _SURE_LOGIT)
    labels, _ = ndimage.label(inked & is_doubtful & (logit > -1), NEIGHBOURS)
    rows, columns = np.nonzero(inked & (logit < _SHARE_ON_A_LINE * usual))
    places, runs = columns + 1j * rows, labels[rows, columns]
    # A corner of a box is no line, but it leads on to plain print and to no sure stroke.
    beside_print, beside_hand = (
        np.unique(labels[ndimage.maximum_filter(inked & side, 3)])
        for side in (logit <= -1, ~is_doubtful)
    )
    lines[rows, columns] = (runs > 0) & np.isin(runs, np.setdiff1d(beside_print, beside_hand))
    for run in np.flatnonzero(np.bincount(runs)[1:] >= _SHORTEST) + 1:
        own = runs == run
        offsets = places - places[own].mean()
        offsets *= np.exp(-0.5j * np.angle((offsets[own] ** 2).sum()))
        length, breadth = (12**0.5 * each[own].std() for each in (offsets.real, offsets.imag))
        if length > _SHORTEST and breadth < _BROADEST:
            own |= (length > _LONG) & (np.abs(offsets.imag) < breadth / 2 + 0.7)
            lines[rows[own], columns[own]] = True
    return np.asarray(lines | (ndimage.maximum_filter(lines, 3) & is_doubtful))
