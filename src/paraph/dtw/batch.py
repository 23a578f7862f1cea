"""DTW between two lists of sequences, on threads."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph._support.arrays import Floats
from paraph._support.threads import cores, thread_map
from paraph.dtw.batch_kernel import sweep_block
from paraph.dtw.pair_kernel import sweep_pairs
from paraph.dtw.planning import Tile, pack, tiles
from paraph.dtw.problem import Problem, is_sure, typed
from paraph.errors import ArgumentError

# Below this, starting threads costs more than it saves.
_LEAST_CELLS_FOR_THREADS = 8_000_000


def cdist(
    a: Iterable[ArrayLike],
    b: Iterable[ArrayLike],
    *,
    penalty: float = 0.0,
    band: int | None = None,
    workers: int | None = None,
) -> Floats:
    """Give the DTW distance between each sequence of `a` and each of `b`.

    Parameters
    ----------
    a, b
        Lists of sequences. Given the same list twice, each pair is computed once.
    penalty
        The cost of each step that repeats a point.
    band
        How many steps the path may stray from the diagonal, beyond the difference in length.
    workers
        The number of threads. By default there is one for each core.

    Returns
    -------
    ndarray
        Of shape (len(a), len(b)). A distance never depends on the rest of the batch.

    Raises
    ------
    ArgumentError
        If a sequence is empty or not finite, or the numbers of channels differ.

    Examples
    --------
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
        sequences.extend(b)
    problem = Problem(
        sequences, lambda k: f"a[{k}]" if k < count else f"b[{k - count}]", penalty, band
    )
    lengths = problem.lengths
    totals = np.empty((count, len(sequences) - offset))
    if totals.size == 0:
        return totals
    cells = sum(lengths[:count]) * sum(lengths[offset:])
    threads = 1 if cells < _LEAST_CELLS_FOR_THREADS else workers or cores()

    rows = pack(range(count), lengths)
    columns = rows if a is b else pack(range(offset, len(sequences)), lengths)
    swap = rows.overhead < columns.overhead  # the lanes go to the side that fills them better
    queries, members = (columns, rows) if swap else (rows, columns)

    def fill(tile: Tile) -> None:
        found = _sweep(problem, *tile)
        down, across = np.array(tile[0])[:, None], np.array(tile[1])
        if swap:
            down, across = across, down
        totals[down, across - offset] = found
        if a is b:
            totals[across, down] = found

    def refine(place: Sequence[int]) -> None:
        totals[place[0], place[1]] = problem.refine(place[0], offset + place[1])

    thread_map(fill, tiles(queries, members, lengths, threads), threads)
    sure = is_sure(totals, np.add.outer(problem.floors[:count], problem.floors[offset:]))
    if not sure.all():
        thread_map(refine, np.argwhere(~sure).tolist(), threads)
    return np.sqrt(totals, out=totals)


def _sweep(problem: Problem, queries: list[int], members: list[int]) -> NDArray[np.floating]:
    precision = problem.precision(queries[0], members[0])
    found = np.empty((len(queries), len(members)), precision)
    sweep = sweep_pairs if len(members) == 1 else sweep_block
    indices = np.array(queries, np.intp), np.array(members, np.intp)
    penalty = typed(problem.penalty, precision)
    sweep(problem.points, problem.starts, *indices, penalty, problem.band, found)
    return found
