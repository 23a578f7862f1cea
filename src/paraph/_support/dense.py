"""A matrix product for the small matrices of the default method."""

import numpy as np

from paraph._support.arrays import Singles
from paraph._support.compiling import kernel
from paraph._support.vectors import LANES, add_product, load, splat, store, where

COLUMNS = 2 * LANES


@kernel
def dense(inputs: Singles, weights: Singles, bias: Singles, least: float) -> Singles:
    """`maximum(inputs @ weights + bias, least)`, two rows by two vectors at a time.

    The columns must be a multiple of `COLUMNS`.
    BLAS would start threads for this, which stall for milliseconds when the cores are busy.
    """
    rows, width = len(inputs), len(bias)
    outputs, floor = np.empty((rows, width), np.float32), splat(np.float32(least))
    for upper in range(0, rows, 2):
        lower = min(upper + 1, rows - 1)
        for column in range(0, width, COLUMNS):
            a = c = load(bias, column)
            b = d = load(bias, column + LANES)
            for k in range(len(weights)):
                left = load(weights, k * width + column)
                right = load(weights, k * width + column + LANES)
                above, below = splat(inputs[upper, k]), splat(inputs[lower, k])
                a, b = add_product(a, above, left), add_product(b, above, right)
                c, d = add_product(c, below, left), add_product(d, below, right)
            for row, offset, total in (
                (upper, 0, a),
                (upper, LANES, b),
                (lower, 0, c),
                (lower, LANES, d),
            ):
                store(outputs, row * width + column + offset, where(total < floor, floor, total))
    return outputs
