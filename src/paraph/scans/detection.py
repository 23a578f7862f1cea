"""Boxes the signatures on a page, from a small copy of it."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.special import expit

from paraph._support.arrays import Floats
from paraph.scans import networks

# The network gives a cell for so many pixels each way: a logit, then the way to a box's centre in
# cells, and the logarithms of its width and height in cells.
STRIDE = 16
BORDER = 114
# A page is reduced to this length. A narrower picture is likelier a close-up, and is reduced more.
_LONGEST_SIDE, _PAGE_SHAPE = 576, 0.7
_LEAST_CONFIDENCE = 0.05
# Cells that propose so nearly the same box vote on it. One so far inside a surer box is part of it.
_AGREEING, _INSIDE = 0.6, 0.5


class Detection(NamedTuple):
    """`box` is left, top, right and bottom."""

    box: Floats
    confidence: float


def scale_for(width: float, height: float) -> float:
    """By how much a picture is resized for the network."""
    short, long = sorted((width, height))
    return _LONGEST_SIDE * math.sqrt(min(short / long / _PAGE_SHAPE, 1)) / long


def detect(page: Image.Image) -> list[Detection]:
    """Every candidate, the surest first."""
    size = [max(round(side * scale_for(*page.size)), 1) for side in page.size]
    small = page.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.0).convert("RGB")
    levels = np.asarray(small).transpose(2, 0, 1).astype(np.float32)
    cells = networks.run("finder", levels, 2 * STRIDE, BORDER).astype(np.float64)

    rows, columns = np.nonzero(expit(cells[0]) > _LEAST_CONFIDENCE)
    chosen = cells[:, rows, columns].T
    centres = np.column_stack([columns, rows]) + 0.5 + chosen[:, 1:3]
    halves = np.exp(chosen[:, 3:]) / 2
    boxes = STRIDE * np.hstack([centres - halves, centres + halves])
    boxes = (boxes / np.tile(size, 2)).clip(0, 1) * np.tile(page.size, 2)
    real = areas(boxes) > 0
    return _suppressed(boxes[real], expit(chosen[real, 0]))


def areas(boxes: Floats) -> Floats:
    return np.asarray((boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1))


def shared_areas(box: Floats, boxes: Floats) -> Floats:
    return areas(np.hstack([np.maximum(box[:2], boxes[:, :2]), np.minimum(box[2:], boxes[:, 2:])]))


def overlaps(box: Floats, boxes: Floats) -> Floats:
    """Intersection over union."""
    shared = shared_areas(box, boxes)
    return shared / (areas(box) + areas(boxes) - shared)


def _suppressed(boxes: Floats, confidences: Floats) -> list[Detection]:
    found = []
    while len(boxes):
        best = confidences.argmax()
        voters = overlaps(boxes[best], boxes) > _AGREEING
        box = np.average(boxes[voters], axis=0, weights=confidences[voters] ** 2)
        found.append(Detection(box, float(confidences[best])))
        apart = shared_areas(box, boxes) < _INSIDE * np.minimum(areas(boxes), areas(box))
        boxes, confidences = boxes[apart & ~voters], confidences[apart & ~voters]
    return found
