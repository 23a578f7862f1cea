"""DTW between two lists of sequences: cuts the work into tiles and runs them on threads."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.dtw.batch_kernel import sweep_block
from paraph.dtw.lanes import LANES
from paraph.dtw.problem import LONGEST_IN_SINGLE, Problem, is_sure
from paraph.errors import ArgumentError

Task = TypeVar("Task")
Tile = tuple[list[int], list[int]]

# A block costs the same however few lanes it fills. Below this share, pair by pair is faster.
_LEAST_FILL = 0.25
# Starting threads takes about as long as this many cells.
_LEAST_CELLS_FOR_THREADS = 8_000_000
# Tiles this small keep threads evenly busy, and let an interrupt through in good time.
_TILES_PER_WORKER = 32
_MOST_CELLS_IN_TILE = 1_000_000_000


def cdist(
    a: Iterable[ArrayLike],
    b: Iterable[ArrayLike],
    *,
    penalty: float = 0.0,
    band: int | None = None,
    workers: int | None = None,
) -> NDArray[np.float64]:
    """The DTW distance between each sequence of `a` and each of `b`, as [len(a), len(b)].

    `workers` is the number of threads; None uses every core open to the process. Given the same
    list twice, each pair is computed once. A distance never depends on the rest of the batch.

    >>> cdist([[0, 1, 1, 5], [0, 2]], [[0, 1, 2]]).tolist()
    [[3.0], [1.0]]
    """
    if not (workers is None or (isinstance(workers, Integral) and workers >= 1)):
        raise ArgumentError(f"workers must be None or a whole number from 1 up, not {workers!r}")
    if not (isinstance(a, Iterable) and isinstance(b, Iterable)):
        raise ArgumentError("a and b must each be a list of sequences")
    sequences = list(a)
    count = len(sequences)
    offset = 0 if a is b else count
    if a is not b:
        sequences += b
    problem = Problem(
        sequences, lambda k: f"a[{k}]" if k < count else f"b[{k - count}]", penalty, band
    )
    rows, columns = range(count), range(offset, len(sequences))
    totals = np.empty((len(rows), len(columns)))
    cells = sum(problem.lengths[:count]) * sum(problem.lengths[offset:])
    threads = 1 if cells < _LEAST_CELLS_FOR_THREADS else workers or _cores()
    tile_cells = cells if threads == 1 else cells // (threads * _TILES_PER_WORKER)

    # The side with more sequences fills the lanes better.
    swap = len(rows) > len(columns)
    queries, members = (columns, rows) if swap else (rows, columns)
    table = totals.T if swap else totals

    def fill(tile: Tile) -> None:
        found = _sweep(problem, *tile)
        down, across = np.subtract(tile[0], queries.start), np.subtract(tile[1], members.start)
        table[down[:, None], across] = found
        if a is b:
            table[across, down[:, None]] = found

    def refine(place: Sequence[int]) -> None:
        totals[place[0], place[1]] = problem.refine(place[0], offset + place[1])

    _run(fill, _tiles(problem, queries, members, min(tile_cells, _MOST_CELLS_IN_TILE)), threads)
    sure = is_sure(totals, problem.energies[:count, None] + problem.energies[offset:])
    if not sure.all():
        _run(refine, np.argwhere(~sure).tolist(), threads)
    return np.sqrt(totals, out=totals)


def _tiles(problem: Problem, queries: range, members: range, cells: int) -> Iterator[Tile]:
    """Runs of queries against blocks of members, of about `cells` each, longest first."""
    length = problem.lengths.__getitem__
    waiting = sorted(queries, key=length, reverse=True)
    for block in _blocks(sorted(members, key=length, reverse=True), length):
        points = cells // sum(map(length, block))
        for run in _runs(waiting, length, points):
            yield run, block
        if queries == members:  # the rest of this block's pairs are mirror images
            waiting = waiting[len(block) :]


def _blocks(members: list[int], length: Callable[[int], int]) -> Iterator[list[int]]:
    """Up to `LANES` members of like length and precision, or one that has no such company."""
    start = 0
    while start < len(members):
        longest = length(members[start])
        least = LONGEST_IN_SINGLE if longest > LONGEST_IN_SINGLE else 0
        block = [member for member in members[start : start + LANES] if length(member) > least]
        if sum(map(length, block)) < _LEAST_FILL * LANES * longest:
            del block[1:]
        yield block
        start += len(block)


def _runs(queries: list[int], length: Callable[[int], int], points: int) -> Iterator[list[int]]:
    """Consecutive queries of one precision, with about `points` points together."""
    start = total = 0
    for end, query in enumerate(queries, 1):
        total += length(query)
        if (
            total >= points
            or end == len(queries)
            or length(query) > LONGEST_IN_SINGLE >= length(queries[end])
        ):
            yield queries[start:end]
            start, total = end, 0


def _sweep(problem: Problem, queries: list[int], members: list[int]) -> NDArray[np.floating]:
    precision = problem.precision(queries[0], members[0])
    found = np.empty((len(queries), len(members)), precision)
    if len(members) == 1:
        found[:, 0] = [problem.sweep(query, members[0], precision) for query in queries]
    else:
        sweep_block(
            problem.points,
            problem.starts,
            np.array(queries, np.intp),
            np.array(members, np.intp),
            problem.penalty(precision),
            problem.band,
            found,
        )
    return found


def _run(work: Callable[[Task], None], tasks: Iterable[Task], threads: int) -> None:
    if threads == 1:
        for task in tasks:
            work(task)
        return
    # A pool that outlived the call would be dead in a forked child.
    pool = ThreadPoolExecutor(threads)
    try:
        list(pool.map(work, tasks))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
