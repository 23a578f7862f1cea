"""Erases a printed signing line or box. Print is straighter than any hand, and runs on further."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from paraph._support.arrays import Mask, Points, Singles
from paraph._support.compiling import kernel
from paraph.scans.ridges import WIDTH, Ridges

_STEEPEST, _USUAL_SLOPE, _SQUARE = map(math.radians, (15, 12, 0.3))
# In pixels of a sheet whose strokes are `WIDTH` wide.
_SHORTEST, _SHORTEST_SIDE, _NEAR, _LONGEST_GAP, _CORNER = 45, 20, 1.2, 10 * WIDTH, 4 * WIDTH
# How far a scanned line strays, and one that a lens or a curled sheet has bent.
_TRUE, _BOWED = 0.06, 0.25
# A signing line spans this much of the writing, and a dotted one covers this much of its own span.
_LEAST_SPAN, _LEAST_COVER = 0.7, 0.3
_MOST_LINES, _MOST_HIDDEN = 8, 0.3
_FINE_STEPS = 240


class Line(NamedTuple):
    start: complex
    end: complex

    def frame(self, places: Points) -> Points:
        """The places as the distance along the line + i the distance across it."""
        return (places - self.start) / cmath.rect(1, cmath.phase(self.end - self.start))

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def slope(self) -> float:
        """The angle to the nearest edge of the image."""
        return abs(cmath.phase((self.end - self.start) ** 4)) / 4

    def touches(self, other: "Line") -> bool:
        """Whether one of this line's ends lies on the other."""
        ends = other.frame(np.array(self))
        within = np.abs(ends.real - other.length / 2) < other.length / 2 + _CORNER
        return bool((within & (np.abs(ends.imag) < _CORNER)).any())


def find_ruling(ridges: Ridges) -> list[Line]:
    level, upright = (_straight_lines(ridges, direction) for direction in (1 + 0j, 1j))
    writing = np.ones(len(ridges.places), np.bool_)
    for line, bend in (level | upright).items():
        if bend < _BOWED and (line.length > _SHORTEST or line in upright):
            writing &= ~_on(line, ridges.places, 2 * _NEAR)
    rest = ridges.places[writing]

    def is_print(line: Line, bend: float, least_span: float) -> bool:
        along = line.frame(rest).real
        first, last = np.percentile(along, [2, 98]) if len(rest) else (0, 0)
        if line.length < max(least_span * (last - first), _SHORTEST):
            return line.length > 2 * _SHORTEST and bend < _TRUE and line.slope < _SQUARE
        overhangs = first > _CORNER / 2 and last < line.length - _CORNER / 2
        return bool(overhangs and bend < _BOWED) or (bend < _TRUE and line.slope < _USUAL_SLOPE)

    found = [line for line, bend in level.items() if is_print(line, bend, _LEAST_SPAN)]
    # Writing is low, so many a downstroke spans it. The side of a box ends on a level line.
    sides = [
        line
        for line, bend in upright.items()
        if is_print(line, bend, 1.5)
        or (bend < _BOWED and sum(line.touches(other) for other in found) > 1)
        or any(other.touches(line) for other in found)
    ]
    closing = [line for line in level if sum(line.touches(side) for side in sides) > 1]
    return list(dict.fromkeys(found + closing + sides))


def erase(dark: Singles, line: Line, zoom: float) -> None:
    """Keep on the line only such ink as lies on both sides of it, which is a crossing stroke.

    Strokes in `dark` are `zoom` times `WIDTH` wide.
    """
    direction = (line.end - line.start) / line.length

    def read(places: Points) -> Singles:
        return np.asarray(ndimage.map_coordinates(dark, [places.imag, places.real], order=1))

    offsets = np.linspace(-4, 4, 81) * WIDTH * zoom
    along = np.linspace(0, line.length, 200)
    profile = np.percentile(read(line.start + direction * (along + 1j * offsets[:, None])), 70, 1)
    middle = len(offsets) // 2
    clear = np.abs(offsets[profile < 0.2 * profile[middle]])
    half = 0.8 + 1.15 * (clear.min() if len(clear) else WIDTH * zoom)

    band = np.arange(-half, line.length + half, 0.5) + 1j * np.arange(-half, half, 0.5)[:, None]
    pixels = np.unique((line.start + direction * band).round())
    height, width = dark.shape
    pixels = pixels[(pixels.real >= 0) & (pixels.real < width)]
    pixels = pixels[(pixels.imag >= 0) & (pixels.imag < height)]
    across = line.frame(pixels).imag
    crossing = np.zeros(len(pixels), np.float32)
    for lean in (-1.0, -0.5, 0.0, 0.5, 1.0):
        sides = [
            read(pixels + direction * (side - across) * complex(lean, 1))
            for side in (-half - 0.7, half + 0.7)
        ]
        crossing = np.maximum(crossing, np.minimum(*sides))
    at = pixels.imag.astype(np.intp), pixels.real.astype(np.intp)
    dark[at] = np.minimum(dark[at], crossing)


def _straight_lines(ridges: Ridges, direction: complex) -> dict[Line, float]:
    """Those within `_STEEPEST` of the direction, by a Hough transform, each with its bend."""
    is_dot = np.bincount(ridges.piece)[ridges.piece] < 3 * WIDTH
    aligned = (ridges.axes / direction**2).real > math.cos(2.6 * _STEEPEST)
    places, lines = ridges.places[aligned | is_dot], {}
    for _ in range(_MOST_LINES):
        if len(places) < _SHORTEST_SIDE:
            break
        turns = direction * np.exp(1j * np.linspace(-_STEEPEST, _STEEPEST, _FINE_STEPS))
        guess = Line(*_hough_peak(places, turns))
        for reach in (2 * _NEAR, _NEAR):
            near = places[np.abs(guess.frame(places).imag) < reach]
            guess = _through(_longest_run(near, guess)) if len(near) > 1 else guess
        on = _on(guess, places, _NEAR)
        if on.sum() >= max(_LEAST_COVER * guess.length, _SHORTEST_SIDE):
            lines[guess] = _bend(guess.frame(places[on]))
        places = places[~_on(guess, places, 2 * _NEAR)]
    return lines


def _on(line: Line, places: Points, reach: float) -> Mask:
    framed = line.frame(places)
    return (np.abs(framed.imag) < reach) & (
        np.abs(framed.real - line.length / 2) < line.length / 2 + 1
    )


def _longest_run(places: Points, line: Line) -> Points:
    along = line.frame(places).real
    order = along.argsort()
    # Writing that runs along the line hides a stretch of it.
    breaks = np.diff(along[order]) > max(_LONGEST_GAP, _MOST_HIDDEN * np.ptp(along))
    return max(np.split(places[order], np.flatnonzero(breaks) + 1), key=len)


def _through(places: Points) -> Line:
    centre = places.mean()
    direction = cmath.rect(1, cmath.phase(((places - centre) ** 2).sum()) / 2)
    along = ((places - centre) / direction).real
    return Line(centre + direction * along.min(), centre + direction * (along.max() + 1e-6))


def _bend(framed: Points) -> float:
    """How far the line strays. Medians overlook crossing strokes, and the stairs of pixels."""
    parts = np.array_split(framed[framed.real.argsort()], 12)
    middles = np.array([part[part.imag.argsort()[len(part) // 2]] for part in parts])
    # Each pair of parts proposes a line, which a few spoilt parts then cannot tip.
    turns = middles[:, None, None] - middles[:, None] + np.eye(len(parts))[:, :, None]
    apart = np.abs(((middles - middles[:, None, None]) * turns.conj()).imag / np.abs(turns))
    return float(np.sort(apart)[..., -4].min())


@kernel
def _hough_peak(places: Points, turns: Points) -> tuple[complex, complex]:
    """Two points on the line, in one of these directions, that passes the most places."""
    reach = 2.0
    for place in places:
        reach = max(reach, abs(place.real) + abs(place.imag) + 2)
    votes = np.zeros(int(2 * reach) + 1, np.int32)
    most, start, direction = -1, 0j, 0j
    for turn in turns:
        votes[:] = 0
        for place in places:
            votes[int(place.imag * turn.real - place.real * turn.imag + reach)] += 1
        for k in range(1, len(votes)):
            if votes[k - 1] + votes[k] > most:
                most, start, direction = votes[k - 1] + votes[k], (k - reach) * 1j * turn, turn
    return start, start + direction
