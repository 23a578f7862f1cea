"""Compares a signature with an original in windows of about a third of a second."""

import numpy as np

from paraph._support.arrays import Floats, Indices, Points
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import length
from paraph.ink.copies.movement import unexplained_movement
from paraph.ink.copies.path import unexplained_path
from paraph.ink.copies.recordings import Recording

MOST_WINDOWS = 8
_KNOTS, _FEWEST_KNOTS = 16, 10
# Any one corner is a linear map of any other, so this share of the knots must do the bending.
_LEAST_SPREAD = 0.3
# Second signings leave a larger share of a path unexplained than of a movement.
_PATH_SCALE = 0.7
# If this many windows, from both halves, are all so unlike the original, the rest are not tried.
_FIRST_LOOK, _UNLIKE = 3, 0.16
# In seconds.
_EVEN = 1e-6


@short_kernel
def windows_of(signature: Recording) -> Indices:
    """Rows of knots that have a neighbour on each side in their stroke, spread evenly."""
    places, knots = signature.places, signature.knots
    inner, bends, count = np.empty(len(knots), np.intp), np.empty(len(knots)), 0
    for i in range(1, len(knots) - 1):
        if signature.strokes[knots[i - 1]] == signature.strokes[knots[i + 1]]:
            into, out = (
                places[knots[i]] - places[knots[i - 1]],
                places[knots[i + 1]] - places[knots[i]],
            )
            bends[count] = abs((into * out.conjugate()).imag) / (length(into) + length(out))
            inner[count], count = i, count + 1
    width = max(min(count, _KNOTS), _FEWEST_KNOTS)
    number = min(1 + 3 * (count - width) // width, MOST_WINDOWS) if count >= width else 0
    windows, kept = np.empty((number, width), np.intp), 0
    for row in range(number):
        first, whole, power = (2 * row + 1) * (count - width) // (2 * number), 0.0, 1e-9
        for k in range(width):
            windows[kept, k] = inner[first + k]
            whole, power = whole + bends[first + k], power + bends[first + k] ** 2
        kept += whole**2 > _LEAST_SPREAD * width * power
    return windows[:kept]


@short_kernel
def unexplained(
    signature: Recording, windows: Indices, original: Recording, matches: Indices
) -> Floats:
    """For each window, the least share of its bends that any fit leaves unexplained.

    `matches` has the original's knot for each of the signature's.
    """
    count, shares = len(windows), np.ones(len(windows))
    glanced = min(_FIRST_LOOK, count)
    for k in range(glanced):
        row = (2 * k + 1) * count // (2 * glanced)
        shares[row] = _least_share(signature, windows[row], original, matches)
    if glanced and min(shares) < _UNLIKE:
        for row in range(count):
            if shares[row] == 1:
                shares[row] = _least_share(signature, windows[row], original, matches)
    return shares


@inlined
def _least_share(
    signature: Recording, window: Indices, original: Recording, matches: Indices
) -> float:
    first, count = window[0] - 1, window[-1] - window[0] + 3
    places: Points = np.empty(count, np.complex128)
    joined, clocks = np.empty(count, np.complex128), np.empty((2, 2, count))
    strokes, points, middles = np.empty(count, np.intp), np.empty(count, np.intp), window.copy()
    for k in range(len(middles)):
        middles[k] -= first
    for i in range(count):
        own, points[i] = signature.knots[first + i], original.knots[matches[first + i]]
        places[i], joined[i] = signature.places[own], signature.joined[own]
        strokes[i] = signature.strokes[own] - signature.strokes[signature.knots[first]]
        for c in range(2):
            clocks[c, 0, i], clocks[c, 1, i] = (
                signature.clocks[c, own],
                original.clocks[c, points[i]],
            )

    share = _PATH_SCALE * unexplained_path(
        places, middles, points, original.places, original.strokes
    )
    # Most tablets record at an even rate, so that the second pair of clocks repeats the first.
    unevenness = 0.0
    for i in range(count):
        for side in range(2):
            unevenness = max(unevenness, abs(clocks[0, side, i] - clocks[1, side, i]))
    for c in range(2 if unevenness > _EVEN else 1):
        moved = unexplained_movement(
            joined,
            clocks[c, 0],
            strokes,
            middles,
            signature.grid,
            clocks[c, 1],
            original.joined,
            original.clocks[c],
        )
        share = min(share, moved)
    return min(share, 0.99)
