"""An image as a binary tree of ellipses, and the paper's metric (3) between two such trees.

The paper takes the tree from Lange, Ganebnykh and Lange (2007). This is a reconstruction.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats, Singles
from paraph._support.compiling import inlined, kernel
from paraph.errors import ArgumentError

# [node, field]. Node n has the children 2n + 1 and 2n + 2. A node with no ink repeats its parent.
Tree = Floats

# XX, YY and XY are the square root of the covariance, whose eigenvectors are the ellipse's axes.
X, Y, XX, YY, XY, SHARE, BRIGHTNESS = range(7)
# The coordinate that parts each level's nodes. A node's own axes would swing between signings.
_CUTS = (X, X, X, Y, X, Y, X)
DEPTH, FIRST_COMPARED = len(_CUTS), 3
SHAPE_WEIGHT = 3.0
_SHAPE = (2 ** (DEPTH + 1) - 1, BRIGHTNESS + 1)
_PIXEL_VARIANCE = 1 / 12
# Fainter than this share of the strongest ink is the grain of the paper.
_FAINTEST_INK = 0.15


def ellipse_tree(image: ArrayLike) -> Tree:
    """The tree of a grey image, given as [row, column], of dark ink on light or light on dark.

    Nodes are relative to the root's centre, size and brightness.
    """
    grey = np.asarray(image)
    if grey.dtype.kind not in "biuf" or grey.ndim != 2 or not np.isfinite(grey).all():
        raise ArgumentError("an image must be a table of grey levels, as [row, column]")
    if grey.size == 0 or grey.min() == grey.max():
        raise ArgumentError("the image is blank")
    grey = grey.astype(np.float64)
    ink = np.abs(grey - np.median(grey))
    rows, columns = np.nonzero(ink > _FAINTEST_INK * ink.max())
    places, mass = np.array([columns, -rows], np.float64), ink[rows, columns]
    mass /= mass.sum()
    places -= (places @ mass)[:, None]
    width, height = np.sqrt(places**2 @ mass + _PIXEL_VARIANCE)
    # Writers vary their height against their width, so half of the aspect is taken out.
    return _grow(places, mass, width, math.sqrt(width * height))


def tree_distances(a: Sequence[Tree], b: Sequence[Tree]) -> Floats:
    """Metric (3) between each tree of `a` and each of `b`, summed over the finer levels."""
    if any(np.shape(tree) != _SHAPE for tree in (*a, *b)):
        raise ArgumentError("a and b must each be a list of what ellipse_tree gives")
    rows, columns = (np.array(trees, np.float32).reshape(-1, *_SHAPE) for trees in (a, b))
    return _distances(rows, np.ascontiguousarray(columns.transpose(1, 2, 0)))


@kernel
def _grow(places: Floats, mass: Floats, width: float, height: float) -> Tree:
    tree, owner = np.zeros(_SHAPE), np.zeros(len(mass), np.intp)
    for level in range(DEPTH + 1):
        sums = np.zeros((2 ** (level + 1), 7))
        for k in range(len(mass)):
            x, y = places[X, k], places[Y, k]
            for field, value in enumerate((x, y, x * x, y * y, x * y, 1.0, 1 / mass[k])):
                sums[owner[k], field] += mass[k] * value
        for node in range(2**level - 1, 2 ** (level + 1) - 1):
            share, pixels = sums[node, SHARE], sums[node, BRIGHTNESS]
            if share == 0:
                tree[node] = tree[(node - 1) // 2]
                continue
            x, y = sums[node, X] / share, sums[node, Y] / share
            xx = (sums[node, XX] / share - x * x + _PIXEL_VARIANCE) / width**2
            yy = (sums[node, YY] / share - y * y + _PIXEL_VARIANCE) / height**2
            xy = (sums[node, XY] / share - x * y) / (width * height)
            area = math.sqrt(xx * yy - xy * xy)
            size = math.sqrt(xx + yy + 2 * area)
            shape = ((xx + area) / size, (yy + area) / size, xy / size)
            ink = (share * 2**level, share * len(mass) / pixels)
            for field, value in enumerate((x / width, y / height, *shape, *ink)):
                tree[node, field] = value
        for k in range(len(mass) if level < DEPTH else 0):
            cut = _CUTS[level]
            # The margin keeps a pixel that lies on the cut to one side, whatever the rounding.
            middle = tree[owner[k], cut] * (width if cut == X else height) + 1e-6
            owner[k] = 2 * owner[k] + 1 + (places[cut, k] > middle)
    return tree


@kernel
def _distances(a: Singles, b: Singles) -> Floats:
    """`b` is [node, field, tree], so that the inner loop runs over many trees at once."""
    distances = np.zeros((len(a), b.shape[2]))
    for level in range(FIRST_COMPARED, DEPTH + 1):
        for node in range(2**level - 1, 2 ** (level + 1) - 1):
            for i in range(len(a)):
                _add_dissimilarities(a[i, node], b[node], 0.5**level, distances[i])
    return distances


@inlined
def _add_dissimilarities(p: Singles, q: Singles, weight: float, totals: Floats) -> None:
    x, y, xx, yy, xy, share, brightness = p
    for j in range(len(totals)):
        moved = np.sqrt((x - q[X, j]) ** 2 + (y - q[Y, j]) ** 2)
        skewed = (xy - q[XY, j]) ** 2
        reshaped = np.sqrt((xx - q[XX, j]) ** 2 + (yy - q[YY, j]) ** 2 + skewed + skewed)
        reshaped /= xx + yy + q[XX, j] + q[YY, j]
        inked = abs(share - q[SHARE, j]) / (share + q[SHARE, j])
        inked += abs(brightness - q[BRIGHTNESS, j]) / (brightness + q[BRIGHTNESS, j])
        totals[j] += weight * (moved + inked + SHAPE_WEIGHT * reshaped)
