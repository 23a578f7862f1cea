"""Puts signatures, and what is mistaken for them, on training pages."""

import numpy as np

from paraph._support.arrays import Floats
from paraph.scans.detection import shared_areas
from paraph.training.pages.drawing import (
    Picture,
    Random,
    between,
    cover,
    ink_colour,
    inked,
    levels,
    of_length,
    one_of,
    scaled,
)
from paraph.training.pages.handwriting import ink_of, varied
from paraph.training.pages.sources import Page, Sources


def _signature(sources: Sources, random: Random, length: float) -> Picture:
    """From the corpora, or cut from a real page with whatever print its box holds."""
    page = one_of(random, one_of(random, sources.letters))
    if len(page.boxes) and random.random() < 0.4:
        left, top, right, bottom = one_of(random, page.boxes).clip(0).astype(int)
        if right - left > 0.6 * length:
            real = varied(random, ink_of(page.colours[top:bottom, left:right, 1]), length)
            return real * min(between(random, 0.4, 2), 1)
    # Reduced from a usual size, its strokes are as faint as they are on a reduced page.
    mark = of_length(sources.writers.signature(random, max(length, 160)), length)
    return (mark * between(random, 0.3, 2)).clip(0, 1)


def sign(sources: Sources, random: Random, layer: Picture, field: Floats) -> Floats:
    """Sign about the middle of a field. Gives the box."""
    width, height = field[2:] - field[:2]
    mark = _signature(sources, random, width * random.uniform(0.6, 1.05))
    mark = scaled(mark, min(1, height * random.uniform(0.9, 1.4) / len(mark)))
    middle = (field[:2] + field[2:]) / 2 + random.normal(0, 0.07, 2) * [width, height]
    return cover(layer, mark, *(middle - np.divide(mark.shape[::-1], 2)))


def note(sources: Sources, random: Random, layer: Picture, field: Floats) -> None:
    """Write a name, an amount or a date into a field."""
    mark = one_of(random, sources.notes)
    zoom = min(np.divide(field[2:] - field[:2], mark.shape[::-1])) * random.uniform(0.7, 1.1)
    mark = (varied(random, mark, zoom * max(mark.shape)) * between(random, 1, 2.5)).clip(0, 1)
    cover(layer, mark, field[0], field[3] - len(mark))


def with_marks(sources: Sources, random: Random, sheet: Picture, boxes: Floats) -> Picture:
    """With some of what is mistaken for signatures: logos, stamps, notes, other pages' heads."""
    sides = np.array(sheet.shape[1::-1])
    for _ in range(random.integers(1, 4)):
        layer, length = (
            np.zeros(sheet.shape[:2], np.float32),
            sides.max() * between(random, 0.1, 0.3),
        )
        corner = random.random(2) * (sides - [length, length / 3]).clip(0)
        field, kind = np.r_[corner, corner + np.r_[length, length / 3]], random.random()
        if kind < 0.3:
            if len(boxes) and random.random() < 0.5:
                corner = one_of(random, boxes)[:2] + length * random.uniform(-0.7, 0.3, 2)
            cover(layer, 0.8 * sources.press.stamp(random, 0.8 * length), *corner)
        elif shared_areas(field + 20 * np.array([-1, -1, 1, 1]), boxes).any():
            continue
        elif kind < 0.6:
            cover(layer, sources.press.logo(random, length), *corner)
        elif kind < 0.8:
            for line in range(random.integers(1, 4)):
                note(sources, random, layer, field - [0, line * length / 6] * 2)
        else:
            cover(
                layer,
                _head(random, one_of(random, one_of(random, sources.letters)), sides[0]),
                0,
                0,
            )
            layer[int(boxes[:, 1].min(initial=len(layer)).clip(0)) :] = 0
        sheet = inked(sheet, layer, ink_colour(random))
    return sheet


def _head(random: Random, page: Page, width: float) -> Picture:
    bottom = min(
        page.boxes[:, 1].min(initial=np.inf) - 20, random.uniform(0.1, 0.25) * len(page.colours)
    )
    grey = levels(scaled(page.colours[: max(int(bottom), 4), :, 1], width / page.colours.shape[1]))
    return (1 - grey / max(float(np.median(grey)), 0.2)).clip(0, 1)
