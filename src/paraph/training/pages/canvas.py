"""Lays scenes on the square canvas that the finder learns from."""

from collections.abc import Callable

import cv2
import numpy as np

from paraph._support.arrays import Floats, Singles
from paraph.scans.detection import BORDER, areas, shared_areas
from paraph.training.pages.capture import Optics, photographed
from paraph.training.pages.drawing import (
    Picture,
    Random,
    one_of,
    scaled,
)
from paraph.training.pages.printing import on_desk
from paraph.training.pages.scenes import Scene, card, cheque, close_up, document, letter, notebook
from paraph.training.pages.sources import Sources

CANVAS = 512
_LEAST_STRIP = 110


def finding_example(sources: Sources, random: Random) -> tuple[Singles, Floats]:
    """A canvas of one or more pictures, as [colour, row, column], and its boxes."""
    makers: list[Callable[[Sources, Random], Scene]] = [
        letter,
        document,
        cheque,
        card,
        notebook,
        close_up,
    ]
    canvas, found = np.full((CANVAS, CANVAS, 3), BORDER, np.uint8), [np.empty((0, 4))]
    make, used = makers[random.choice(len(makers), p=[0.64, 0.14, 0.05, 0.04, 0.05, 0.08])], 0
    while CANVAS - used >= _LEAST_STRIP:
        picture, boxes = _finished(random, make(sources, random))
        room = np.array([CANVAS, CANVAS - used])
        if used and len(picture) > 1.5 * room[1]:
            break
        left, top = corner = _corner(random, np.array(picture.shape[1::-1]), room, boxes)
        part = picture[top : top + room[1], left : left + room[0]]
        shift = one_of(random, (0, random.integers(CANVAS - part.shape[1] + 1)))
        canvas[used : used + len(part), shift : shift + part.shape[1]] = part
        seen = (boxes - np.tile(corner, 2)).clip(0, np.tile(part.shape[1::-1], 2))
        found.append(seen[areas(seen) > 0.3 * areas(boxes)] + [shift, used] * 2)
        make, used = close_up, used + len(part) + int(random.integers(8, 32))
    return canvas.transpose(2, 0, 1).astype(np.float32), np.concatenate(found)


def _corner(random: Random, sides: Floats, room: Floats, boxes: Floats) -> Picture:
    """Where to cut a picture that is too large, if possible through no signature."""
    for _ in range(8):
        corner = (random.uniform(-0.3, 1.3, 2).clip(0, 1) * (sides - room).clip(0)).astype(int)
        if (shared_areas(np.r_[corner, corner + room], boxes) > 0.95 * areas(boxes)).all():
            break
    return corner


def _finished(random: Random, scene: Scene) -> tuple[Picture, Floats]:
    """Perhaps on a desk, tilted, turned or inverted, and then captured."""
    sheet, boxes = scene
    if random.random() < 0.1:
        margins = (random.uniform(0, 0.15, (2, 2)) * len(sheet)).astype(int)
        box = np.r_[0, 0, sheet.shape[1::-1]] + (shift := np.tile(margins[::-1, 0], 2))
        sheet = on_desk(random, np.pad(sheet, [*margins, (0, 0)], "edge"), box)
        zoom = max(scene.sheet.shape) / max(sheet.shape)
        sheet, boxes = scaled(sheet, zoom), (boxes + shift) * zoom
    if random.random() < 0.35:
        height, width = sheet.shape[:2]
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), random.normal(0, 2.5), 1)
        sheet = cv2.warpAffine(sheet, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        boxes = boxes + np.tile(middles @ matrix[:, :2].T + matrix[:, 2] - middles, 2)
    if random.random() < 0.15:
        sheet, boxes = (
            sheet[:, ::-1],
            boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [sheet.shape[1], 0] * 2,
        )
    for _ in range(one_of(random, (0,) * 20 + (1, 2, 3))):
        boxes = boxes[:, [1, 2, 3, 0]] * [1, -1, 1, -1] + [0, sheet.shape[1]] * 2
        sheet = np.rot90(sheet)
    sheet = np.ascontiguousarray(sheet)
    if random.random() < 0.4:
        return (255 * sheet).astype(np.uint8), boxes
    recorded = Optics.draw(random, harshness=0.45).recorded(sheet)
    return cv2.resize(photographed(random, recorded), sheet.shape[1::-1]), boxes
