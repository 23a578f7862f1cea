"""Composes whole pictures with the boxes of their signatures, at the size that the finder sees."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph._support.arrays import Floats
from paraph.scans.detection import scale_for
from paraph.training.pages.drawing import (
    Picture,
    Random,
    between,
    cover,
    ink_colour,
    inked,
    levels,
    one_of,
    paper_colour,
    scaled,
)
from paraph.training.pages.fields import compose_field
from paraph.training.pages.marks import note, sign, with_marks
from paraph.training.pages.printing import guilloche, rule, ruling
from paraph.training.pages.sources import Sources


class Scene(NamedTuple):
    """Colours as levels, and a row for each signature's box."""

    sheet: Picture
    boxes: Floats


def _zoom(random: Random, width: float, height: float) -> float:
    return scale_for(width, height) * between(random, 0.78, 1.28)


def letter(sources: Sources, random: Random) -> Scene:
    """A real page. Its signatures may be wiped or replaced, and it may gain marks from others."""
    sizes = np.sqrt([len(each) for each in sources.letters])
    page = one_of(random, sources.letters[random.choice(len(sizes), p=sizes / sizes.sum())])
    zoom = _zoom(random, *page.colours.shape[:2])
    stretch = between(random, 0.88, 1.14)
    sheet, boxes = levels(scaled(page.colours, zoom, zoom * stretch)), []
    sheet **= between(random, 0.6, 1.8)
    hand, length = np.zeros(sheet.shape[:2], np.float32), max(sheet.shape)
    for box in page.boxes * zoom * [1, stretch, 1, stretch]:
        if (chance := random.random()) > 0.33:
            boxes.append(box)
            continue
        left, top, right, bottom = (
            (box + 0.015 * length * np.array([-1, -0.3, 1, 0.3])).clip(0).astype(int)
        )
        part = sheet[top:bottom, left:right]
        part[:] = np.percentile(part, 75, axis=(0, 1))
        if chance > 0.06:
            boxes.append(sign(sources, random, hand, box))
    taken = np.reshape(boxes, (-1, 4))
    sheet = inked(sheet, hand, ink_colour(random, black=0.65))
    if random.random() < 0.35:
        sheet = with_marks(sources, random, sheet, taken)
    if random.random() < 0.3:
        sheet = sheet[..., random.permutation(3)] * paper_colour(random).astype(np.float32)
    return Scene(sheet, taken)


def _blank(random: Random, width: float, height: float) -> tuple[Picture, Picture, Picture]:
    """A sheet of this shape, with empty layers for print and for handwriting."""
    zoom = _zoom(random, width, height)
    shape = (round(height * zoom), round(width * zoom))
    sheet = np.ones((*shape, 3), np.float32) * paper_colour(random).astype(np.float32)
    return sheet, np.zeros(shape, np.float32), np.zeros(shape, np.float32)


def document(sources: Sources, random: Random) -> Scene:
    """A contract or a form: paragraphs, filled-in lines, and blocks to sign in."""
    sheet, type_, hand = _blank(
        random, 1, one_of(random, (1.29, 1.41, 1.41, between(random, 0.35, 1)))
    )
    (height, width), press, boxes = hand.shape, sources.press, []
    size, margin = width * between(random, 0.012, 0.032), width * random.uniform(0.03, 0.14)
    row, signing = height * random.uniform(0.02, 0.1), height * random.uniform(0.15, 0.85)
    while row < height - 4 * size:
        if row > signing:
            span, columns = width * between(random, 0.15, 0.4), one_of(random, (1, 1, 2, 2, 3))
            span = min(span, 0.85 * (width - 2 * margin) / columns)
            tall, cell = (
                min(span * random.uniform(0.25, 0.5), 0.9 * (height - row)),
                (width - 2 * margin) / columns,
            )
            for left in margin + cell * np.arange(columns) + random.random() * (cell - span):
                field = np.array([left, row + size, left + span, row + size + tall])
                _block(sources, random, type_, field, size)
                if (chance := random.random()) < 0.72:
                    boxes.append(sign(sources, random, hand, field))
                elif chance < 0.86:
                    note(sources, random, hand, field + np.r_[0, tall / 2, 0, 0])
            row, signing = row + tall + 5 * size, row + height * random.uniform(0.1, 1.5)
        elif (kind := random.random()) < 0.5:
            for _ in range(min(int(random.integers(1, 9)), int((signing - row) / size) + 1)):
                cover(
                    type_,
                    press.text(random, size, long=True)[:, : int(width - 2 * margin)],
                    margin,
                    row,
                )
                row += 1.35 * size
        elif kind < 0.85:
            label = cover(type_, press.text(random, size), margin, row + size)
            if random.random() < 0.5 and label[2] < 0.6 * width:
                field = np.array([label[2], row, width - margin, row + 2.2 * size])
                rule(type_, random, complex(field[0], field[3]), complex(*field[2:]), 0.7)
                if random.random() < 0.5:
                    note(sources, random, hand, field)
            row += 2 * size
        row += size * random.uniform(0.3, 2.5)
    if random.random() < 0.1:
        sheet = inked(
            sheet, guilloche(random, hand.shape) * between(random, 0.05, 0.3), ink_colour(random)
        )
    sheet = inked(inked(sheet, type_, ink_colour(random, black=0.9)), hand, ink_colour(random))
    taken = np.reshape(boxes, (-1, 4))
    return Scene(
        with_marks(sources, random, sheet, taken) if random.random() < 0.5 else sheet, taken
    )


def _block(sources: Sources, random: Random, type_: Picture, field: Floats, size: float) -> None:
    left, top, right, bottom = field
    base = bottom - (bottom - top) * random.uniform(0, 0.3)
    if (kind := random.random()) < 0.2:
        cv2.rectangle(type_, (int(left), int(top)), (int(right), int(bottom)), 0.8)
    elif kind < 0.8:
        rule(type_, random, complex(left, base), complex(right, base), 0.8)
    for row in (top - 1.2 * size, base, base + 1.3 * size):
        if random.random() < 0.55:
            cover(type_, sources.press.text(random, size)[:, : int(right - left)], left, row)


def cheque(sources: Sources, random: Random) -> Scene:
    page = one_of(random, sources.cheques)
    zoom = _zoom(random, *page.colours.shape[:2])
    sheet = levels(scaled(page.colours, zoom))[..., random.permutation(3)]
    hand, boxes = np.zeros(sheet.shape[:2], np.float32), []
    for field in page.fields * zoom if random.random() < 0.75 else ():
        note(sources, random, hand, field)
    for field in page.boxes * zoom if random.random() < 0.8 else ():
        boxes.append(sign(sources, random, hand, field + np.r_[0, -15 * random.random(), 0, 5]))
    return Scene(inked(sheet, hand, ink_colour(random)), np.reshape(boxes, (-1, 4)))


def card(sources: Sources, random: Random) -> Scene:
    """Specimens in rows and columns, with or without a grid."""
    rows, columns = one_of(
        random,
        ((2, 1), (3, 1), (3, 1), (4, 1), (5, 1), (1, 2), (1, 3), (2, 2), (3, 2), (4, 2), (5, 3)),
    )
    sheet, type_, hand = _blank(random, columns * between(random, 1.2, 3.5), rows + 0.5)
    sides, boxes = np.array(hand.shape[::-1]), []
    corner = sides * random.uniform(0, 0.15, 2)
    cell, is_ruled = (
        (sides - corner * random.uniform(1, 2, 2)) / [columns, rows],
        random.random() < 0.65,
    )
    size, inset = (
        cell[1] * between(random, 0.07, 0.16),
        random.uniform(0.1, 0.25) * np.r_[cell, -cell],
    )
    for place in np.ndindex(columns, rows):
        field = np.r_[corner + cell * place, corner + cell * place + cell]
        if is_ruled:
            _block(sources, random, type_, field, size)
        if random.random() < 0.92:
            boxes.append(sign(sources, random, hand, field + inset))
    sheet = inked(inked(sheet, type_, ink_colour(random, black=0.9)), hand, ink_colour(random))
    return Scene(sheet, np.reshape(boxes, (-1, 4)))


def notebook(sources: Sources, random: Random) -> Scene:
    """A ruled, squared or patterned sheet, with one signature or none."""
    sheet, hand, _ = _blank(random, 1, between(random, 0.6, 1.6))
    sides, lines = np.array(hand.shape[::-1]), guilloche(random, hand.shape) / 2
    if random.random() < 0.85:
        lines = ruling(random, hand.shape, sides.max() * between(random, 0.015, 0.1), 1)
    sheet = inked(sheet, lines * between(random, 0.2, 1), ink_colour(random))
    size = sides[0] * between(random, 0.15, 0.6) * np.array([1, 0.5])
    corner = random.random(2) * (sides - size)
    boxes = (
        [sign(sources, random, hand, np.r_[corner, corner + size])]
        if random.random() < 0.85
        else []
    )
    return Scene(inked(sheet, hand, ink_colour(random)), np.reshape(boxes, (-1, 4)))


def close_up(sources: Sources, random: Random) -> Scene:
    """One field, or a cut-out. Some are cut from real pages, and some are not signed."""
    page = one_of(random, one_of(random, sources.letters))
    margins = between(random, 0.01, one_of(random, (0.15, 0.5, 1.2))) * random.uniform(0.2, 1.8, 4)
    if len(page.boxes) and random.random() < 0.25:
        box = one_of(random, page.boxes)
        view = box + margins * (box[2] - box[0]) * [-1, -1, 1, 1]
        left, top, right, bottom = view.clip(0, np.tile(page.colours.shape[1::-1], 2)).astype(int)
        zoom = _zoom(random, right - left, bottom - top) / 1.15
        sheet = levels(scaled(page.colours[top:bottom, left:right], zoom))
        return Scene(sheet, (page.boxes - [left, top] * 2) * zoom)

    mark = sources.writers.signature(random, 320)
    sides = mark.shape[::-1] + 320 * (margins[:2] + margins[2:])
    zoom = _zoom(random, *sides) / 1.15
    mark, corner = scaled(mark, zoom), 320 * margins[:2] * zoom
    boxes = np.r_[corner, corner + mark.shape[::-1]][None]
    if random.random() < 0.14:
        mark, boxes = mark * 0, boxes[:0]
    width, height = (sides * zoom + 1).astype(int).tolist()
    sheet, hand, pen = compose_field(sources, random, (height, width), mark, corner)
    if random.random() < 0.35 and len(boxes):
        sheet = np.ones_like(sheet) * paper_colour(random).astype(np.float32)
    if random.random() < 0.12:  # as with a line for the date beside the signature
        length = mark.shape[1] * random.uniform(0.4, 0.8)
        field = np.array([width, corner[1], width + length, corner[1] + len(mark)])
        spare = ((0, 0), (0, round(length) + 8))
        sheet, hand = np.pad(sheet, (*spare, (0, 0)), "edge"), np.pad(hand, spare)
        note(sources, random, hand, field)
        zoom = min(_zoom(random, *hand.shape), 1)
        sheet, hand, boxes = scaled(sheet, zoom), scaled(hand, zoom), boxes * zoom
    sheet = inked(sheet, hand * one_of(random, (1, between(random, 0.3, 1))), pen)
    return Scene(1 - sheet if random.random() < 0.04 else sheet, boxes)
