"""Finds the printed lines that the lifter hesitates over, as hands draw straight strokes too."""

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Mask, Singles
from paraph.scans.darkness import NEIGHBOURS
from paraph.scans.morphology import dilated

# A logit is doubtful under this, and under this share of what the signature's strokes get.
_SURE_LOGIT, _SURE_SHARE = 3.5, 0.55
# Where a long line leads on, a logit is doubtful under this share.
_SHARE_ON_A_LINE = 0.75
# A picture has print if this share of its ink has a logit under `PLAIN`, or if it has a ruled line.
PLAIN, _SOME_PRINT = -2, 0.05
# In the lifter's pixels: the length of a line, of a long one and of a ruled one; and their breadth.
_SHORTEST, _LONG, _RULED, _BROADEST = 14, 30, 200, 3.6


def doubtful_lines(logit: Singles, inked: Mask) -> Mask | None:
    """None if the picture has no print, so that a doubtful stroke can only be by hand."""
    written, lines = inked & (logit > 0), np.zeros_like(inked)
    if not written.any():
        return lines
    has_print = (logit[inked] < PLAIN).mean() > _SOME_PRINT
    usual = float(np.median(logit[written]))
    is_doubtful = logit < min(_SURE_SHARE * usual, _SURE_LOGIT)
    labels, _ = ndimage.label(inked & is_doubtful & (logit > PLAIN), NEIGHBOURS)
    rows, columns = np.nonzero(inked & (logit < _SHARE_ON_A_LINE * usual))
    places, runs = columns + 1j * rows, labels[rows, columns]
    # A corner of a box is no line, but it leads on to plain print and to no sure stroke.
    beside_print, beside_hand = (
        np.unique(labels[dilated(inked & side, 3)]) for side in (logit <= PLAIN, ~is_doubtful)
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
            has_print |= len(np.unique(offsets.real[own] // 2)) > _RULED / 2
    return lines | (dilated(lines, 3) & is_doubtful) if has_print else None
