"""Handwriting to lay on training pages, as levels of ink, under all kinds of pen."""

from collections.abc import Iterable

import cv2
import numpy as np

from paraph._support.arrays import Points
from paraph.ink.rendering import smooth_curve
from paraph.ink.timing import visible_strokes
from paraph.scans.darkness import darkness
from paraph.signature import Scan, Signature, Trajectory
from paraph.training.pages.drawing import (
    Picture,
    Random,
    between,
    clouds,
    levels,
    of_length,
    one_of,
    polyline,
    scaled,
    trimmed,
    turned,
)

_KEPT_LENGTH = 480


def ink_of(grey: Picture) -> Picture:
    """The writing in a clean picture, as bytes that reach 255."""
    dark = darkness(of_length(grey, min(_KEPT_LENGTH, max(grey.shape))))
    depth = max(float(np.percentile(dark[dark > dark.max() / 3], 80)), 0.05)
    return trimmed((255 * ((dark / depth - 0.1) / 0.9).clip(0, 1)).astype(np.uint8))


class Writers:
    """A corpus is drawn from as the root of its size, so that none dominates."""

    def __init__(self, corpora: Iterable[Iterable[Signature]]) -> None:
        self._corpora = [
            [ink_of(each.pixels) if isinstance(each, Scan) else _strokes(each) for each in corpus]
            for corpus in corpora
        ]
        sizes = np.sqrt([len(corpus) for corpus in self._corpora])
        self._chances = sizes / sizes.sum()

    def signature(self, random: Random, length: float, *, on_screen: bool = False) -> Picture:
        """About so many pixels long. Only `on_screen` can a stroke be as straight as print."""
        if on_screen:
            strokes = one_of(random, one_of(random, self._corpora))
            is_pen = isinstance(strokes, list) and random.random() < 0.6
            return _drawn(random, strokes if is_pen else _scribble(random), length, by_mouse=True)
        if random.random() < 0.08:
            return _drawn(random, _scribble(random), length)
        chosen = one_of(random, self._corpora[random.choice(len(self._chances), p=self._chances)])
        mark = (_drawn if isinstance(chosen, list) else varied)(random, chosen, length)
        if random.random() < 0.18:  # some people sign steeply
            return of_length(trimmed(turned(mark, random.uniform(-35, 55))), length)
        return mark


def varied(random: Random, ink: Picture, length: float) -> Picture:
    """Bytes of ink, stretched, turned, and perhaps made thinner or thicker."""
    mark = levels(scaled(ink, 1, between(random, 0.7, 1.3)))
    mark = turned(np.pad(mark, 4), random.normal(0, 6), random.normal(0, 0.15))
    if random.random() < 0.4:
        blurred = cv2.GaussianBlur(mark, (0, 0), 1.2)
        mark = (4 * (blurred / blurred.max() - random.uniform(0.08, 0.45))).clip(0, 1)
    return _textured(random, of_length(trimmed(mark), length))


def _strokes(signature: Trajectory) -> list[Points]:
    places = signature.x - 1j * signature.y
    return [smooth_curve(places[stroke])[::2] for stroke in visible_strokes(signature)]


def _scribble(random: Random) -> list[Points]:
    """Simple loops and straight strokes, as a mouse or a hurried hand makes them."""
    strokes: list[Picture] = []
    for _ in range(random.integers(1, 4)):
        corners = random.random((random.integers(3, 9), 2)) @ [1, 1j * between(random, 0.3, 1)]
        if random.random() < 0.5:
            corners = np.sort(corners)
        if random.random() < 0.7:
            fine = np.interp(np.arange(0, len(corners) - 0.95, 0.05), range(len(corners)), corners)
            corners = np.convolve(np.pad(fine, 12, "edge"), np.hanning(25) / 12, "valid")
        strokes.append(corners)
    return strokes


def _drawn(
    random: Random, strokes: list[Points], length: float, *, by_mouse: bool = False
) -> Picture:
    turn, squash = np.exp(1j * random.normal(0, 0.1)), between(random, 0.6, 1.3)
    strokes = [(each.real + 1j * squash * each.imag) * turn for each in strokes]
    places = np.concatenate(strokes)
    low = complex(places.real.min(), places.imag.min())
    size = complex(np.ptp(places.real), np.ptp(places.imag))
    for _ in range(one_of(random, (0, 1, 1, 2) if by_mouse else (0, 0, 0, 0, 1))):
        strokes.append(low + _straight(random, size, exact=by_mouse))

    # Drawn large, so that any width of pen can be had.
    pen = between(random, 1 / 600, 1 / 70 if random.random() < 0.8 else 1 / 28)
    side = 2 * max(length, 200)
    zoom, margin = side / max(size.real, size.imag, 1e-9), 0.08 * side
    sheet = np.zeros([int(s * zoom + 2 * margin) for s in (size.imag, size.real)], np.uint8)
    for stroke in strokes:
        points = (np.append(stroke, stroke[-1]) - low) * zoom + margin * (1 + 1j)
        polyline(sheet, np.c_[points.real, points.imag], max(round(pen * side), 1))
    mark = levels(of_length(trimmed(sheet), length))
    return mark if by_mouse else _textured(random, mark)


def _straight(random: Random, size: complex, *, exact: bool) -> Points:
    """An underline, a stem or a dash within a box of this size. A hand's bows a little."""
    a, b, c = random.uniform(-0.05, 0.45), random.uniform(0.55, 1.05), random.uniform(0.1, 0.95)
    drift = 0 if exact and random.random() < 0.6 else random.normal(0, 0.12)
    ends = np.array([[a, c], [b, np.clip(c + drift, 0, 1)]])[:, :: one_of(random, (1, 1, -1))]
    start, end = ends @ [size.real, 1j * size.imag]
    along = np.linspace(0, 1, 20)
    bow = 0 if exact else one_of(random, (-1, 1)) * between(random, 0.04, 0.25)
    return np.asarray(start + (end - start) * (along + 1j * bow * along * (1 - along)))


def _textured(random: Random, mark: Picture) -> Picture:
    """Pressure comes and goes, and a pencil or a dry ballpoint leaves a grain."""
    if random.random() < 0.3:
        return mark
    pressure = random.uniform(0, 0.35) * clouds(
        random, mark.shape, max(mark.shape) / between(random, 6, 40)
    )
    grain = between(random, 0.02, 0.35) * clouds(random, mark.shape, between(random, 1, 2.5))
    return mark * (0.85 + pressure + grain).clip(0.12, 1)
