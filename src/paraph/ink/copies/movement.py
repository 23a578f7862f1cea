"""Fits a window of a signature to an original's movement, at a pace that changes smoothly."""

import numpy as np

from paraph._support.arrays import Floats, Indices, Points
from paraph._support.compiling import loosely_rounded
from paraph.ink.arithmetic import length
from paraph.ink.copies.algebra import least_squares

# After each round, a fit that leaves more than this share will not come right.
_HOPELESS = (2.0, 2.0, 0.6, 0.4, 0.3, 0.22, 0.17, 0.13, 0.0)
_EXACT, _STRAIGHTENINGS = 0.01, 5
# How far the rough times are off where they are right, in seconds.
_USUAL_SLIP = 0.01
# The unknowns: a 2 x 2 matrix, the pace and its change, and then a delay for each stroke.
_PACE, _SPEEDING, _DELAYS = 4, 5, 6
# Rounding to a grid adds this many units to a bend. It excuses at most this share.
_ROUNDING, _MOST_EXCUSED = 0.42, 0.1


@loosely_rounded
def unexplained_movement(
    places: Points,
    clock: Floats,
    strokes: Indices,
    middles: Indices,
    grid: float,
    guess: Floats,
    original: Points,
    original_clock: Floats,
) -> float:
    """The share of the bends at the `middles` of these knots that the original does not explain.

    `guess` has each knot's rough time on the original's clock, and `strokes` counts from 0. The
    fit is by Gauss-Newton, reweighted so that a few odd knots do not count.
    """
    along = np.empty(len(clock))
    for i in range(len(clock)):
        along[i] = 2 * (clock[i] - clock[0]) / (clock[-1] - clock[0]) - 1
    times = _straightened(guess, along, strokes)
    bends, before = np.empty(len(middles), np.complex128), np.empty(len(middles))
    # Only strokes with a bend get a delay, as any number of dots may lie between them.
    whole, delays, delay = 1e-12, np.full(len(along), _DELAYS), _DELAYS
    for k, i in enumerate(middles):
        delay += k > 0 and strokes[i] != strokes[middles[k - 1]]
        delays[i - 1] = delays[i] = delays[i + 1] = delay
        before[k] = w = (along[i + 1] - along[i]) / (along[i + 1] - along[i - 1])
        bends[k] = places[i] - w * places[i - 1] - (1 - w) * places[i + 1]
        whole += length(bends[k])

    on_curve, slopes = np.empty(len(along), np.complex128), np.empty(len(along), np.complex128)
    columns = np.empty((delay + 2, len(middles)), np.complex128)
    misses, weights = columns[-1], np.empty(len(middles))
    # The matrix, as the two complex numbers that multiply a place and its conjugate.
    direct, mirrored, share = 0j, 0j, 1.0
    for hopeless in _HOPELESS:
        for i in range(len(along)):
            on_curve[i], slope = _at(original, original_clock, times[i])
            slopes[i] = direct * slope + mirrored * slope.conjugate()
        columns[:], missed = 0, 0.0
        for k, i in enumerate(middles):
            bend = 0j
            for at, part in ((i - 1, -before[k]), (i, 1.0), (i + 1, before[k] - 1)):
                bend += part * on_curve[at]
                columns[_PACE, k] += part * along[at] * slopes[at]
                columns[_SPEEDING, k] += part * along[at] ** 2 * slopes[at]
                columns[delays[at], k] += part * slopes[at]
            columns[0, k], columns[1, k] = bend, 1j * bend
            columns[2, k], columns[3, k] = bend.conjugate(), 1j * bend.conjugate()
            misses[k] = bends[k] - direct * bend - mirrored * bend.conjugate()
            missed += length(misses[k])
        excused = min(_ROUNDING * grid * len(middles) / whole, _MOST_EXCUSED)
        share = min(share, np.sqrt(max((missed / whole) ** 2 - excused**2, 0.0)))
        if share > hopeless or share < _EXACT:
            break
        for k in range(len(middles)):
            weights[k] = 1 / (length(misses[k]) + 0.5 * missed / len(middles))
        step = least_squares(columns, weights)
        direct, mirrored = direct + complex(step[0], step[1]), mirrored + complex(step[2], step[3])
        for i in range(len(along)):
            drift = (step[_PACE] + step[_SPEEDING] * along[i]) * along[i]
            times[i] += drift + step[delays[i]]
    return share


@loosely_rounded
def _straightened(times: Floats, along: Floats, stroke: Indices) -> Floats:
    """The nearest times that run at one pace, with any delay between strokes."""
    weights, straight = np.ones(len(times)), np.empty(len(times))
    for _ in range(_STRAIGHTENINGS):
        means = np.zeros((stroke[-1] + 1, 3))
        for i in range(len(times)):
            s = stroke[i]
            means[s, 0] += weights[i]
            means[s, 1] += (along[i] - means[s, 1]) * weights[i] / means[s, 0]
            means[s, 2] += (times[i] - means[s, 2]) * weights[i] / means[s, 0]
        rise, run = 0.0, 1e-12
        for i in range(len(times)):
            rise += weights[i] * (along[i] - means[stroke[i], 1]) * times[i]
            run += weights[i] * (along[i] - means[stroke[i], 1]) ** 2
        for i in range(len(times)):
            straight[i] = means[stroke[i], 2] + rise / run * (along[i] - means[stroke[i], 1])
            weights[i] = 1 / (_USUAL_SLIP**2 + (times[i] - straight[i]) ** 2)
    return straight


@loosely_rounded
def _at(places: Points, clock: Floats, time: float) -> tuple[complex, complex]:
    """The place and the velocity, by straight lines that run on past both ends."""
    low, high = 0, len(clock) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if clock[middle] <= time else (low, middle)
    slope = (places[high] - places[low]) * (1 / (clock[high] - clock[low]))
    return places[low] + slope * (time - clock[low]), slope
