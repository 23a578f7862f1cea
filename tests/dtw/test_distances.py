"""The engine against two independent routes: every alignment, and dtaidistance."""

import math

import numpy as np
import pytest
from dtaidistance import dtw_ndim
from hypothesis import given
from hypothesis import strategies as st

from paraph import dtw
from paraph.ink.time_functions import time_functions

seeds = st.integers(0, 2**32 - 1)
bands = st.sampled_from([None, 0, 1, 3, 17, 40])
penalties = st.sampled_from([0, 0.3, 2, 10])


def walks(random, count, longest, channels):
    lengths = random.integers(1, longest + 1, count)
    return [random.normal(size=(length, channels)).cumsum(axis=0) for length in lengths]


def alignments(i, j):
    if i == j == 0:
        yield [(0, 0)]
    for up, left in ((1, 1), (1, 0), (0, 1)):
        if i >= up and j >= left:
            yield from ([*path, (i, j)] for path in alignments(i - up, j - left))


def in_band(path, a, b, band):
    slack = len(b) - len(a)
    return band is None or all(
        min(0, slack) - band <= j - i <= max(0, slack) + band for i, j in path
    )


def summed(path, a, b):
    i, j = np.transpose(path)
    return ((a[i] - b[j]) ** 2).sum()


def criterion(path, a, b, penalty):
    return summed(path, a, b) + penalty * (np.diff(path, axis=0) == 0).sum()


def peer(a, b, band=None):
    return dtw_ndim.distance_fast(a.copy(), b.copy(), window=None if band is None else band + 1)


@given(seeds, penalties, st.sampled_from([None, 0, 1]))
def test_equals_brute_force_over_all_alignments(seed, penalty, band):
    random = np.random.default_rng(seed)
    a, *others = walks(random, 13, 5, random.integers(1, 4))
    in_batch = dtw.cdist([a], others, penalty=penalty, band=band)[0]
    for b, batched in zip(others, in_batch, strict=True):
        allowed = [p for p in alignments(len(a) - 1, len(b) - 1) if in_band(p, a, b, band)]
        best = min(allowed, key=lambda path: criterion(path, a, b, penalty))
        expected = pytest.approx(math.sqrt(summed(best, a, b)), rel=1e-4)
        assert batched == expected
        assert dtw.distance(a, b, penalty=penalty, band=band) == expected
        assert dtw.align(a, b, penalty=penalty, band=band).path.tolist() == [list(p) for p in best]


@given(seeds, st.integers(1, 14), bands)
def test_agrees_with_dtaidistance(seed, channels, band):
    random = np.random.default_rng(seed)
    a, b = (walks(random, random.integers(1, most), 90, channels) for most in (9, 40))
    expected = np.array([[peer(row, column, band) for column in b] for row in a])
    np.testing.assert_allclose(dtw.cdist(a, b, band=band), expected, rtol=1e-4)
    np.testing.assert_allclose(dtw.cdist(b, a, band=band), expected.T, rtol=1e-4)


@given(seeds, penalties, bands)
def test_long_paths_are_optimal_and_give_the_distance(seed, penalty, band):
    a, b = walks(np.random.default_rng(seed), 2, 100, 1)
    found, path = dtw.align(a, b, penalty=penalty, band=band)
    assert path[[0, -1]].tolist() == [[0, 0], [len(a) - 1, len(b) - 1]]
    assert set(map(tuple, np.diff(path, axis=0))) <= {(1, 1), (1, 0), (0, 1)}
    assert in_band(path, a, b, band)
    assert found == pytest.approx(math.sqrt(summed(path, a, b)), rel=1e-4)
    # dtaidistance squares its penalty, and leaves it in the result.
    window = None if band is None else band + 1
    least = dtw_ndim.distance(a, b, penalty=math.sqrt(penalty), window=window) ** 2
    assert criterion(path, a, b, penalty) == pytest.approx(least, rel=1e-4)


@given(seeds, penalties, bands)
def test_a_distance_depends_on_neither_order_nor_batch_even_with_ties(seed, penalty, band):
    batch = [walk.round() for walk in walks(np.random.default_rng(seed), 21, 40, 1)]
    options = {"penalty": penalty, "band": band}
    singly = [[dtw.distance(a, b, **options) for b in batch] for a in batch]
    np.testing.assert_array_equal(singly, np.transpose(singly))
    np.testing.assert_array_equal(dtw.cdist(batch, batch, **options), singly)
    np.testing.assert_array_equal(dtw.cdist(batch, list(batch), **options), singly)


@pytest.mark.parametrize(
    "transform",
    [
        lambda walk, base: walk + 1e9,
        lambda walk, base: walk * 1e25,
        lambda walk, base: walk * 1e60,
        lambda walk, base: walk * 1e-30,
        lambda walk, base: base + 1e-7 * np.resize(walk, base.shape),
    ],
    ids=["far from 0", "large", "past float32", "tiny", "nearly equal"],
)
def test_stays_accurate_where_single_precision_is_not(transform):
    base, *raw = walks(np.random.default_rng(1), 15, 60, 2)
    batch = [transform(walk, base) for walk in raw]
    expected = [[peer(a, b) for b in batch] for a in batch]
    np.testing.assert_allclose(dtw.cdist(batch, batch), expected, rtol=1e-4)
    found, path = dtw.align(*batch[:2])
    np.testing.assert_allclose([found, summed(path, *batch[:2]) ** 0.5], expected[0][1], rtol=1e-4)


def test_rounding_does_not_pile_up_along_very_long_sequences():
    lengths = [60_000] * 7 + [50] * 12
    long_and_short = [np.full(length, 0.3) for length in lengths]
    found = dtw.cdist([np.zeros(40), np.zeros(6000)], long_and_short)
    np.testing.assert_allclose(found, 0.3 * np.sqrt(np.maximum.outer([40, 6000], lengths)), 1e-5)


def test_equal_sequences_align_on_the_diagonal():
    found, path = dtw.align(np.ones(40), np.ones(40))
    assert (found, path.tolist()) == (0, [[k, k] for k in range(40)])


@pytest.mark.parametrize("channels", [2, 7, 12])
def test_agrees_with_dtaidistance_on_real_signatures(real_corpus, channels):
    writers = real_corpus("svc2004-task2").writers
    a = [time_functions(each)[:, :channels] for each in writers[0].genuine[:8]]
    b = [time_functions(writer.forged[0])[:, :channels] for writer in writers]
    np.testing.assert_allclose(dtw.cdist(a, b), [[peer(p, q) for q in b] for p in a], rtol=1e-4)


@pytest.mark.parametrize("penalty", [1e4, 1e7, 1e25])
def test_a_huge_penalty_does_not_drown_the_local_costs(penalty):
    random = np.random.default_rng(2)
    a, others = random.normal(size=(40, 1)), random.normal(size=(12, 39, 1))
    # With no repeat to spare, all that is left to choose is which point of b to repeat.
    expected = [
        min(np.linalg.norm(a - np.insert(b, k, b[k], axis=0)) for k in range(39)) for b in others
    ]
    np.testing.assert_allclose(dtw.cdist([a], others, penalty=penalty)[0], expected, rtol=1e-4)
