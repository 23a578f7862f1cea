"""An image as a binary tree of ellipses, and the paper's metric (3) between two such trees.

The paper takes the tree from Lange, Ganebnykh and Lange (2007). This is a reconstruction.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats
from paraph._support.compiling import inlined, kernel
from paraph.errors import ArgumentError

# [node, field]. Node n has the children 2n + 1 and 2n + 2, and an absent node is all 0.
Tree = Floats

CENTRE, MAJOR, MINOR, BRIGHTNESS, IS_END = 0, 2, 4, 6, 7
DEPTH = 5
_NODES = 2 ** (DEPTH + 1) - 1
_LEAST_PIXELS_TO_SPLIT = 8
_PIXEL_VARIANCE = 1 / 12
# The skewness that it takes to turn an axis round. Without it, a symmetric part flips at random.
_STUBBORNNESS = 1.0
_FORWARD = (0.8, 0.6)
# Fainter than this share of the strongest ink is the grain of the paper.
_FAINTEST_INK = 0.15


def ellipse_tree(image: ArrayLike) -> Tree:
    """The tree of a grey image, given as [row, column], of dark ink on light or light on dark.

    Nodes are in the root's frame, and scaled by the root's size and brightness.
    """
    grey = np.asarray(image)
    if grey.dtype.kind not in "biuf" or grey.ndim != 2 or not np.isfinite(grey).all():
        raise ArgumentError("an image must be a table of grey levels, as [row, column]")
    if grey.size == 0 or grey.min() == grey.max():
        raise ArgumentError("the image is blank")
    grey = grey.astype(np.float64)
    ink = np.abs(grey - np.median(grey))
    rows, columns = np.nonzero(ink > _FAINTEST_INK * ink.max())
    tree = _grow(columns.astype(float), -rows.astype(float), ink[rows, columns])

    present = tree[:, BRIGHTNESS] > 0
    vectors = tree[present, :BRIGHTNESS].reshape(-1, 3, 2)
    centre, major, minor = vectors[0].copy()
    vectors[:, 0] -= centre
    size = math.hypot(*major)
    frame = np.array([major / size, minor / math.hypot(*minor)])
    tree[present, :BRIGHTNESS] = (vectors @ frame.T / size).reshape(-1, BRIGHTNESS)
    tree[:, BRIGHTNESS] /= tree[0, BRIGHTNESS]
    return tree


def tree_distances(a: Sequence[Tree], b: Sequence[Tree]) -> Floats:
    """Metric (3) between each tree of `a` and each of `b`."""
    shape = (_NODES, IS_END + 1)
    if any(np.shape(tree) != shape for tree in (*a, *b)):
        raise ArgumentError("a and b must each be a list of what ellipse_tree gives")
    return _distances(*(np.array(trees, np.float64).reshape(-1, *shape) for trees in (a, b)))


@kernel
def _grow(x: Floats, y: Floats, mass: Floats) -> Tree:
    tree = np.zeros((_NODES, IS_END + 1))
    owner = np.zeros(len(x), np.intp)
    for node in range(_NODES):
        pixels = np.flatnonzero(owner == node)
        if len(pixels) == 0:
            continue
        weights = mass[pixels] / mass[pixels].sum()
        cx, cy = (weights * x[pixels]).sum(), (weights * y[pixels]).sum()
        dx, dy = x[pixels] - cx, y[pixels] - cy
        xx, yy, xy = (weights * dx * dx).sum(), (weights * dy * dy).sum(), (weights * dx * dy).sum()
        angle, elongation = math.atan2(2 * xy, xx - yy) / 2, math.hypot(2 * xy, xx - yy)
        long = math.sqrt((xx + yy + elongation) / 2 + _PIXEL_VARIANCE)
        short = math.sqrt((xx + yy - elongation) / 2 + _PIXEL_VARIANCE)

        ux, uy = math.cos(angle), math.sin(angle)
        lean = _STUBBORNNESS * (ux * _FORWARD[0] + uy * _FORWARD[1])
        if _skewness(dx * ux + dy * uy, weights, long) + lean < 0:
            ux, uy = -ux, -uy
        vx, vy = -uy, ux
        if _skewness(dx * vx + dy * vy, weights, short) + _STUBBORNNESS < 0:
            vx, vy = -vx, -vy

        splits = 2 * node + 2 < _NODES and len(pixels) >= _LEAST_PIXELS_TO_SPLIT
        fields = (cx, cy, ux * long, uy * long, vx * short, vy * short, mass[pixels].mean())
        for field in range(IS_END):
            tree[node, field] = fields[field]
        tree[node, IS_END] = not splits
        for k in range(len(pixels) if splits else 0):
            owner[pixels[k]] = 2 * node + 1 + (dx[k] * ux + dy[k] * uy > 0)
    return tree


@inlined
def _skewness(along: Floats, weights: Floats, deviation: float) -> float:
    return float((weights * along**3).sum() / deviation**3)


@kernel
def _distances(a: Floats, b: Floats) -> Floats:
    distances = np.zeros((len(a), len(b)))
    for i in range(len(a)):
        for j in range(len(b)):
            for level in range(DEPTH + 1):
                for node in range(2**level - 1, 2 ** (level + 1) - 1):
                    p, q = a[i, node], b[j, node]
                    if (p[IS_END] or q[IS_END]) and p[BRIGHTNESS] and q[BRIGHTNESS]:
                        distances[i, j] += _dissimilarity(p, q) / 2**level
    return distances


@inlined
def _dissimilarity(p: Floats, q: Floats) -> float:
    total = _length(p[CENTRE] - q[CENTRE], p[CENTRE + 1] - q[CENTRE + 1])
    for axis in (MAJOR, MINOR):
        both = _length(p[axis], p[axis + 1]) + _length(q[axis], q[axis + 1])
        total += _length(p[axis] - q[axis], p[axis + 1] - q[axis + 1]) / both
    return float(total + abs(p[BRIGHTNESS] - q[BRIGHTNESS]) / (p[BRIGHTNESS] + q[BRIGHTNESS]))


@inlined
def _length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # hypot guards against overflow, at five times the cost
