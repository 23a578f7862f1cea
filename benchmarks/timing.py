"""What the benchmarks share: the corpora, and a fair way to time rivals."""

import os
import platform
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import paraph

CORPORA = Path(os.environ.get("PARAPH_CORPORA", "../shared/corpora"))
_LEAST_SECONDS = 0.05


@cache
def load(name: str) -> paraph.Corpus:
    try:
        return paraph.read_corpus(CORPORA / f"{name}.zip")
    except paraph.ParaphError as error:
        raise SystemExit(f"{error}; set PARAPH_CORPORA to the folder of corpora") from None


def race(jobs: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Each job's best time. They take turns, so that a busy moment does not favour one.

    Call each job once beforehand, to compile it.
    """
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            calls, start = 0, time.perf_counter()
            while (elapsed := time.perf_counter() - start) < _LEAST_SECONDS:
                job()
                calls += 1
            best[name] = min(best[name], elapsed / calls)
    return best


def heading(title: str) -> None:
    print(f"\n{title} ({platform.machine()}, {os.cpu_count()} cores)\n")
