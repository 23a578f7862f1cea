"""The copy guard's kernels, against NumPy and brute force."""

from itertools import product

import numba
import numpy as np
import pytest

from paraph.ink.copies.algebra import least_squares
from paraph.ink.copies.following import follow


def test_least_squares_equals_numpys():
    random = np.random.default_rng(0)
    rows, wanted = (random.normal(size=(*shape, 2)) @ [1, 1j] for shape in ((20, 5), (20,)))
    weights = random.uniform(0.1, 2, 20)
    solve = numba.njit(lambda columns, weights: least_squares(columns, weights))
    roots = np.tile(np.sqrt(weights), 2)
    design, target = np.vstack([rows.real, rows.imag]), np.append(wanted.real, wanted.imag)
    expected = np.linalg.lstsq(design * roots[:, None], target * roots)[0]
    np.testing.assert_allclose(
        solve(np.vstack([rows.T, wanted]).copy(), weights), expected, atol=2e-3
    )


@pytest.mark.parametrize("seed", range(5))
def test_following_finds_the_cheapest_way(seed):
    random = np.random.default_rng(seed)
    query, original = (random.normal(0, 0.3, (3, n)).astype("f") for n in (4, 7))
    costs = np.minimum(((query[:, :, None] - original[:, None]) ** 2).sum(axis=0), 0.6)
    steps = dict(enumerate([0.04, 0, 0, 0.01, 0.02]))

    def total(way):
        moves = sum(steps.get(step, 1.2) for step in np.diff(way))
        return 0.04 * (way[0] == 0) + moves + costs[range(4), way].sum()

    cost, matches = follow(query, original, 1 + 0j)
    assert 4 * cost == pytest.approx(min(map(total, product(range(7), repeat=4))), abs=1e-5)
    assert 4 * cost == pytest.approx(total(matches), abs=1e-5)
