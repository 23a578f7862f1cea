"""Small operations on pictures, as arrays of levels from 0 to 1, for composing training pages."""

import math
from typing import Any, TypeAlias

import cv2
import numpy as np

from paraph._support.arrays import Floats, Singles

Random: TypeAlias = np.random.Generator
# OpenCV takes and gives arrays of any depth.
Picture: TypeAlias = Any


def between(random: Random, low: float, high: float) -> float:
    """Evenly spread in its logarithm."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def one_of(random: Random, things: Any) -> Any:
    return things[random.integers(len(things))]


def levels(picture: Picture) -> Singles:
    return np.asarray(picture * np.float32(1 / 255))


def scaled(picture: Picture, across: float, down: float | None = None) -> Picture:
    size = (
        max(round(picture.shape[1] * across), 1),
        max(round(picture.shape[0] * (down or across)), 1),
    )
    return cv2.resize(
        picture, size, interpolation=cv2.INTER_AREA if across < 0.7 else cv2.INTER_LINEAR
    )


def of_length(picture: Picture, length: float) -> Picture:
    return scaled(picture, length / max(picture.shape[:2]))


def turned(mark: Picture, degrees: float, slant: float = 0.0) -> Picture:
    """On a sheet that is large enough for all of it."""
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] @ [[1, slant], [0, 1]]
    corners = matrix @ np.multiply(
        [[0, 1, 1, 0], [0, 0, 1, 1]], np.c_[mark.shape[1], mark.shape[0]].T
    )
    size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
    return cv2.warpAffine(mark, np.column_stack([matrix, -corners.min(axis=1)]), size)


def trimmed(mark: Picture) -> Picture:
    left, top, width, height = cv2.boundingRect((mark >= 0.25 * mark.max()).astype(np.uint8))
    return mark[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]


def clouds(
    random: Random, shape: tuple[int, ...], across: float, down: float | None = None
) -> Singles:
    """Noise of deviation about 1, in blobs of so many pixels."""
    cells = (int(shape[0] / (down or across)) + 2, int(shape[1] / across) + 2)
    noise = random.standard_normal(cells, np.float32)
    return np.asarray(cv2.resize(noise, (shape[1], shape[0])), np.float32)


def cover(layer: Picture, mark: Picture, left: float, top: float) -> Floats:
    """Put a mark on a layer, as far as it fits. Gives the box of the whole mark."""
    x, y, (height, width) = round(left), round(top), mark.shape[:2]
    part = layer[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    if part.size:
        np.maximum(part, mark[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]], out=part)
    return np.array([x, y, x + width, y + height], np.float64)


def inked(sheet: Picture, layer: Picture, colour: Any) -> Picture:
    """Ink lets its own colour through, and darkens what lies under it."""
    return sheet * cv2.merge([1 - layer * np.float32(1 - each) for each in colour])


def polyline(layer: Picture, points: Any, width: int = 1, level: float = 255) -> None:
    """On a layer of bytes, at a sixteenth of a pixel."""
    exact = np.round(np.asarray(points) * 16).astype(np.int32)
    cv2.polylines(layer, [exact], False, level, width, cv2.LINE_AA, 4)


def paper_colour(random: Random) -> Floats:
    tint = one_of(random, (0, 0, 0.03, 0.08, 0.25))
    return np.asarray(
        (1 - tint * random.random(3)) * one_of(random, (1, 1, random.uniform(0.75, 1)))
    )


def ink_colour(random: Random, black: float = 0.5) -> Floats:
    """Black or grey so often; otherwise mostly blue or red."""
    if random.random() < black:
        return np.full(3, one_of(random, (0, 0.1, random.uniform(0, 0.55))), np.float64)
    blue, red, violet = (0.1, 0.2, 0.65), (0.8, 0.15, 0.15), (0.4, 0.2, 0.6)
    colour = one_of(random, (blue, blue, blue, red, violet, 0.7 * random.random(3)))
    shade = np.add(colour, random.normal(0, 0.08, 3)) * random.uniform(0.5, 1.2)
    return np.asarray(shade.clip(0, 0.9))
