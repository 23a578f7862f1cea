"""Describes a point by how much ink runs in each direction around it, at several scales."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Points, Singles
from paraph._support.compiling import kernel
from paraph._support.dense import dense
from paraph._support.vectors import LANES, add_product, load, splat, store
from paraph.methods.learned.scan.matching import Target
from paraph.scans.skeleton import Skeleton

# A patch is four by four cells, which fill one vector. These are their spacings for new training,
# in radii. The widest sees proportions, which outlast a change of pen better than detail does.
SCALES = np.array([0.03, 0.07, 0.17, 0.4])
_DIRECTIONS = 6
INPUTS_A_SCALE, OUTPUTS = _DIRECTIONS * LANES, 64

# For each spot of a grid over the patch, its share in each cell.
_GRID, _REACH, _CELL_BLUR = 40, 2.5, 0.6
_SPOTS = ((np.arange(_GRID) + 0.5) / _GRID * 2 - 1) * _REACH
_BELLS = np.exp(-0.5 * ((_SPOTS[:, None] - (np.arange(4) - 1.5)) / _CELL_BLUR) ** 2)
_SHARES = np.einsum("ac,bd->abcd", _BELLS, _BELLS).astype(np.float32).ravel()
_POINTS_A_CELL = 8


class Projection(NamedTuple):
    """Keeps the `OUTPUTS` ways in which patches differ most."""

    scales: Floats
    matrix: Singles
    offset: Singles

    def describe(self, skeleton: Skeleton, keys: Indices) -> Singles:
        """A row of length 1 for each of these places."""
        rows = dense(patches(skeleton, keys, self.scales), self.matrix, self.offset, -np.inf)
        rows /= np.sqrt(np.vecdot(rows, rows))[:, None]
        return rows

    def target(self, skeleton: Skeleton, keys: Indices) -> Target:
        return Target(skeleton.places[keys], self.describe(skeleton, keys))


def patches(skeleton: Skeleton, keys: Indices, scales: Floats) -> Singles:
    order = skeleton.places.real.argsort()
    x, y = (axis[order].astype(np.float32) for axis in (skeleton.places.real, skeleton.places.imag))
    directions = ((np.angle(skeleton.axes[order]) / (2 * np.pi) + 1) * _DIRECTIONS).astype(
        np.float32
    )
    counts = _count(x, y, directions, skeleton.step, skeleton.places[keys], scales, _SHARES)
    return np.sqrt(counts, out=counts)


@kernel
def _count(
    x: Singles,
    y: Singles,
    directions: Singles,
    step: float,
    centres: Points,
    scales: Floats,
    shares: Singles,
) -> Singles:
    """The points must be in the order of x."""
    inputs = len(scales) * INPUTS_A_SCALE
    counts = np.zeros((len(centres), inputs), np.float32)
    for level, scale in enumerate(scales):
        stride = max(1, int(scale / step / _POINTS_A_CELL))
        zoom, mass = np.float32(_GRID / (2 * _REACH * scale)), np.float32(stride * step / scale)
        for k, centre in enumerate(centres):
            left = np.float32(centre.real - _REACH * scale)
            bottom = np.float32(centre.imag - _REACH * scale)
            base, first = k * inputs + level * INPUTS_A_SCALE, np.searchsorted(x, left)
            for i in range(first + -first % stride, len(x), stride):
                column, row = (x[i] - left) * zoom, (y[i] - bottom) * zoom
                if not column < _GRID:
                    break
                if 0 <= row < _GRID:
                    cells = load(shares, (int(row) * _GRID + int(column)) * LANES)
                    whole = int(directions[i])
                    upper = mass * (directions[i] - np.float32(whole))
                    for direction, part in ((whole, mass - upper), (whole + 1, upper)):
                        at = base + direction % _DIRECTIONS * LANES
                        store(counts, at, add_product(load(counts, at), cells, splat(part)))
    return counts
