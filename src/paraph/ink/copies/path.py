"""Fits a window of a signature to an original's path, whatever the timing."""

import numpy as np

from paraph._support.arrays import Indices, Points
from paraph._support.compiling import loosely_rounded
from paraph.ink.arithmetic import length, square
from paraph.ink.copies.algebra import least_squares

# The first rounds trust the rough matches. After each later one, so poor a fit is given up.
_HOPELESS = (9.0, 9.0, 9.0, 9.0, 1.5, 0.9, 0.6, 0.45, 0.35, 0.3, 0.0)
_ROUGH_ROUNDS, _REACH = 3, 6
# A miss along the path counts for little, as the next round slides the match.
_ALONG = 0.1


@loosely_rounded
def unexplained_path(
    places: Points, middles: Indices, guess: Indices, original: Points, strokes: Indices
) -> float:
    """The share of the bends at the `middles` of these knots that the original does not explain.

    `guess` has a point of the original for each knot, and `strokes` numbers the original's. The
    fit is by iterated closest points.
    """
    count = len(places)
    matches, feet = guess.copy(), np.empty(count, np.complex128)
    columns = np.empty((7, count), np.complex128)
    misses = columns[6]
    normals, weights = np.ones(count, np.complex128), np.ones(count)
    for i in range(count):
        feet[i] = original[guess[i]]
    direct, mirrored, shift, share = 0j, 0j, feet[count // 2], 1.0
    for number, hopeless in enumerate(_HOPELESS):
        is_rough, usual = number < _ROUGH_ROUNDS, 1e-9
        for i in range(count):
            place = places[i] - places[count // 2]
            mapped = direct * place + mirrored * place.conjugate() + shift
            if not is_rough:
                matches[i], feet[i], normals[i] = _nearest(mapped, matches[i], original, strokes)
            misses[i] = feet[i] - mapped
            usual += length(misses[i]) / count
            for column, part in enumerate((place, place.conjugate(), 1 + 0j)):
                columns[2 * column, i], columns[2 * column + 1, i] = part, 1j * part
        if not is_rough:
            share = _share(feet, misses, middles)
            if share > hopeless:
                break
        for i in range(count):
            weights[i] = 1 / (length(misses[i]) + 0.5 * usual) if number else 1
            if not is_rough:
                for column in range(7):
                    columns[column, i] = _across(columns[column, i], normals[i])
        step = least_squares(columns, weights).view(np.complex128)
        direct, mirrored, shift = direct + step[0], mirrored + step[1], shift + step[2]
    return share


@loosely_rounded
def _nearest(
    place: complex, near: int, original: Points, strokes: Indices
) -> tuple[int, complex, complex]:
    """The segment, the point on it, and the direction in which a miss counts."""
    match, foot, normal, least = near, original[near], 1 + 0j, np.inf
    for j in range(max(near - _REACH, 0), min(near + _REACH + 1, len(original) - 1)):
        step = original[j + 1] - original[j]
        if strokes[j] == strokes[j + 1] and step != 0:
            share = ((place - original[j]) * step.conjugate()).real / square(step)
            point = original[j] + min(max(share, 0.0), 1.0) * step
            apart = square(place - point)
            if apart < least:
                match, foot, least = j, point, apart
                normal = 1j * step if 0 < share < 1 or apart == 0 else place - point
    return match, foot, normal * (1 / length(normal))


@loosely_rounded
def _share(feet: Points, misses: Points, middles: Indices) -> float:
    missed, whole = 0.0, 0.0
    for i in middles:
        chord = feet[i + 1] - feet[i - 1]
        missed += length(misses[i] - 0.5 * (misses[i - 1] + misses[i + 1]))
        whole += abs(((feet[i] - feet[i - 1]) * chord.conjugate()).imag) / (length(chord) + 1e-9)
    return (missed + 1e-6) / (whole + 1e-6)


@loosely_rounded
def _across(miss: complex, normal: complex) -> complex:
    turned = miss * normal.conjugate()
    return complex(turned.real, _ALONG * turned.imag)
