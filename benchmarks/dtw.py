"""paraph's DTW against dtaidistance (C) and aeon, on real signatures.

Each row first checks that the rivals give the same distances.
"""

import warnings
from functools import partial

import numpy as np
from aeon.distances import dtw_distance, dtw_pairwise_distance
from dtaidistance import dtw_ndim
from timing import heading, load, race

from paraph import dtw
from paraph.ink.time_functions import time_functions

Signals = list[np.ndarray]


def sample(corpus_name: str, count: int) -> Signals:
    writers = load(corpus_name).writers
    signatures = [each for writer in writers for each in (*writer.genuine, *writer.forged)]
    chosen = np.random.default_rng(0).choice(len(signatures), count, replace=False)
    return [time_functions(signatures[index]) for index in chosen]


def narrowed(signals: Signals, channels: int) -> Signals:
    return [signal[:, :channels].copy() for signal in signals]


def report(job: str, rivals: dict) -> None:
    expected = np.ravel(rivals["dtaidistance"]())
    for name, rival in rivals.items():
        if name != "dtaidistance":
            np.testing.assert_allclose(np.ravel(rival()), expected, rtol=1e-4)
    times = race(rivals)
    ours = times.pop("paraph")
    ratios = "".join(f"{seconds / ours:13.1f}x" for seconds in times.values())
    print(f"{job:<46}{ours * 1e3:10.3f}{ratios}", flush=True)


def batch(job: str, a: Signals, b: Signals, band: int | None = None) -> None:
    both, block = a + b, ((0, len(a)), (len(a), len(a) + len(b)))
    window = None if band is None else band + 1
    rivals = {
        "paraph": partial(dtw.cdist, a, b, band=band, workers=1),
        "dtaidistance": lambda: dtw_ndim.distance_matrix_fast(
            both, block=block, compact=True, parallel=False, window=window
        ),
    }
    if band is None:  # aeon's band has another shape
        rows, columns = ([signal.T.copy() for signal in side] for side in (a, b))
        rivals["aeon"] = lambda: np.sqrt(dtw_pairwise_distance(rows, columns, n_jobs=1))
    report(job, rivals)


def pair(job: str, a: np.ndarray, b: np.ndarray) -> None:
    rows, columns = a.T.copy(), b.T.copy()
    rivals = {
        "paraph": partial(dtw.distance, a, b),
        "dtaidistance": partial(dtw_ndim.distance_fast, a, b),
        "aeon": lambda: dtw_distance(rows, columns) ** 0.5,
    }
    report(job, rivals)


def by_channels(title: str) -> None:
    warnings.filterwarnings("ignore", module="aeon")
    heading(f"DTW {title}: how many times as fast paraph is")
    print(f"{'':<46}{'paraph, ms':>10}{'dtaidistance':>14}{'aeon':>14}")
    task2 = sample("svc2004-task2", 600)
    for channels in (2, 7, 12):
        signals = narrowed(task2, channels)
        batch(f"Task 2, 60 x 100, {channels} channels", signals[:60], signals[60:160])


def main() -> None:
    task2, japanese = sample("svc2004-task2", 600), sample("sigwicomp2013-japanese", 36)
    sigcomp = sample("sigcomp2009-online", 80)
    by_length = sorted(task2, key=len)

    by_channels("on one core")
    batch("Task 2, 60 x 100, 12 channels, band 20", task2[:60], task2[60:160], band=20)
    batch("Task 2, 1 x 5, 12 channels", narrowed(task2[:1], 12), narrowed(task2[1:6], 12))
    batch("SigComp2009, 20 x 60, 12 channels", sigcomp[:20], sigcomp[20:])
    batch("Japanese, 4 x 32, 12 channels", japanese[:4], japanese[4:])
    for signals in (by_length[:2], by_length[300:302], japanese[:2]):
        for channels in (2, 7, 12):
            a, b = narrowed(signals, channels)
            pair(f"One pair, {len(a)} x {len(b)} points, {channels} channels", a, b)

    heading("Two threads against one")
    for channels in (2, 7, 12):
        signals = narrowed(task2, channels)
        job = partial(dtw.cdist, signals[:300], signals[300:])
        times = race({"one": partial(job, workers=1), "two": partial(job, workers=2)}, rounds=5)
        print(f"{f'Task 2, 300 x 300, {channels} channels':<46}{times['one'] / times['two']:9.2f}x")
