"""The engine's front: what it takes, what it refuses, threads and memory."""

import multiprocessing
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from paraph import ArgumentError, dtw

random = np.random.default_rng(0)
BATCH = [random.normal(size=(random.integers(100, 300), 3)) for _ in range(45)]


def threaded(penalty=0.0):
    return dtw.cdist(BATCH[:20], BATCH[20:], penalty=penalty, workers=3)


def test_threads_change_nothing_also_under_concurrent_callers():
    penalties = [0.0, 1.0, 2.0, 3.0] * 4
    with ThreadPoolExecutor(8) as pool:
        for penalty, found in zip(penalties, pool.map(threaded, penalties), strict=True):
            alone = dtw.cdist(BATCH[:20], BATCH[20:], penalty=penalty, workers=1)
            np.testing.assert_array_equal(found, alone)
    np.testing.assert_array_equal(dtw.cdist(BATCH, BATCH, workers=3)[:20, 20:], threaded())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_in_a_forked_child():
    expected = threaded()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(threaded(), expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_takes_any_array_of_real_numbers():
    a, b = random.integers(0, 9, (2, 30, 2))
    expected = dtw.distance(a * 1.0, b * 1.0)
    read_only = np.frombuffer((a * 1.0).tobytes()).reshape(a.shape)
    strided = a.repeat(2, axis=0)[::2]
    for form in (a.tolist(), a.astype("u1"), a.astype(">f4"), a.copy("F"), read_only, strided):
        assert dtw.distance(form, b) == expected
    assert dtw.cdist(np.stack([a, b]), iter([b])).tolist() == [[expected], [0]]
    assert dtw.cdist([a], np.stack([a, b])).tolist() == [[0, expected]]
    assert dtw.distance(a, b, band=10**30) == expected


def test_empty_lists_give_empty_tables():
    assert [dtw.cdist(a, b).shape for a, b in [([], BATCH), (BATCH, []), ([], [])]] == [
        (0, 45),
        (45, 0),
        (0, 0),
    ]


@pytest.mark.parametrize(
    ("b", "options", "message"),
    [
        ([[1.0], [np.nan]], {}, r"b\[1\] holds NaN"),
        ([[np.inf]], {}, r"b\[0\] holds NaN, infinity"),
        ([[1e200]], {}, "too large"),
        ([[]], {}, r"b\[0\] has the shape \(0,\)"),
        ([np.ones((2, 2, 2))], {}, "shape"),
        ([np.ones((4, 2))], {}, r"b\[0\] has 2 channels, but a\[0\] has 1"),
        ([[[1], [1, 2]]], {}, "unequal length"),
        ([["1"]], {}, "real numbers"),
        ([[1j]], {}, "real numbers"),
        (None, {}, "list of sequences"),
        ([[1]], {"penalty": -1}, "penalty"),
        ([[1]], {"penalty": np.nan}, "penalty"),
        ([[1]], {"band": -1}, "band"),
        ([[1]], {"band": 0.1}, "band"),
        ([[1]], {"workers": 0}, "workers"),
    ],
)
def test_refuses_bad_arguments(b, options, message):
    with pytest.raises(ArgumentError, match=message):
        dtw.cdist([[1.0, 2.0]], b, **options)


def test_a_path_past_the_limit_is_refused_and_a_band_brings_it_within():
    long = np.arange(100_000.0)
    with pytest.raises(ArgumentError, match="limit"):
        dtw.align(long, long + 1)
    assert dtw.align(long, long + 1, band=5).distance == pytest.approx(2**0.5)


@pytest.mark.parametrize("count", [1, 8])
def test_memory_is_linear_in_the_lengths(count):
    a, b = random.normal(size=(1, 8000, 2)), random.normal(size=(count, 8000, 2))
    dtw.cdist(a, b)  # compile outside the measurement
    tracemalloc.start()
    dtw.cdist(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000 * 8000 / 8


def test_kernels_stay_in_bounds_and_agree_on_a_processor_without_wide_vectors(tmp_path):
    script = """
import numpy as np
from paraph import dtw
random = np.random.default_rng(0)
batch = [random.normal(size=(n, 2)) for n in (*range(1, 20), 31, 32, 33, 70)]
for band in (None, 0, 2):
    singly = [[dtw.align(a, b, band=band).distance for b in batch] for a in batch]
    assert (dtw.cdist(batch, batch, band=band) == singly).all()
"""
    plain = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": tmp_path}
    assert subprocess.run([sys.executable, "-c", script], env=os.environ | plain).returncode == 0
