"""Runs a long series of coarse tasks on this machine's cores or on a Dask cluster, alike."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import length_hint
from typing import Any, Generic, TypeVar

from paraph._support.threads import cores
from paraph.errors import ClusterError, import_extra, require_whole

Task = TypeVar("Task")
Result = TypeVar("Result")
_Pool = tuple[Callable[[Any], Any], int]

# Processes take a second or two to start and to be fed, so a shorter job stays in this one.
_WORTH_STARTING, _STREAM_GOES_ON = 5.0, 8
_TASKS_A_WORKER = 3
_SECONDS_TO_CONNECT = 10
# Each has one core. It keeps a page's memory for the next page, as fresh memory is slow to touch.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_ENVIRONMENT |= {"MALLOC_MMAP_THRESHOLD_": str(2**26), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


class _Parcel(Generic[Task]):
    """Keeps Dask from looking for futures inside large values."""

    def __init__(self, content: Task) -> None:
        self.content = content


def spread(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
) -> Iterator[Result]:
    """Each task's result, in order, holding only a few at a time.

    `work` carries whatever the tasks share, and goes to each worker once. Without a `scheduler`,
    `workers` limits the local processes, and None means one for each core.
    """
    require_whole("workers", 1 if workers is None else workers, least=1)
    waiting, processes = iter(tasks), workers or cores()
    if scheduler is None:
        spent = 0.0
        for done, task in enumerate(waiting):
            began = time.perf_counter()
            result = work(task)
            # The first task also loads or compiles the kernels, which the processes then find.
            spent += (time.perf_counter() - began) * bool(done)
            yield result
            # A stream of unknown length is taken to go on for some times as long as it has.
            left = length_hint(waiting, _STREAM_GOES_ON * done)
            if processes > 1 and done and spent / done * left > _WORTH_STARTING:
                break
        else:
            return

    with _processes(work, processes) if scheduler is None else _cluster(work, scheduler) as pool:
        submit, width = pool
        running = deque(map(submit, islice(waiting, _TASKS_A_WORKER * width)))
        while running:
            result = running.popleft().result()
            running.extend(map(submit, islice(waiting, 1)))
            yield result


_work: Callable[[Any], Any]


def _keep(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _run_kept(task: Any) -> Any:
    return _work(task)


def _as_is(parcel: _Parcel[Task]) -> _Parcel[Task]:
    return parcel


def _run_sent(work: _Parcel[Callable[[Any], Any]], task: _Parcel[Any]) -> Any:
    return work.content(task.content)


@contextmanager
def _processes(work: Callable[[Any], Any], count: int) -> Iterator[_Pool]:
    # Unlike multiprocessing, loky neither forks a threaded program nor runs its script again.
    from loky import ProcessPoolExecutor

    # With a time limit, a worker whose program was killed does not linger.
    pool = ProcessPoolExecutor(
        count, timeout=30, initializer=_keep, initargs=(work,), env=_ENVIRONMENT
    )
    try:
        yield (lambda task: pool.submit(_run_kept, task)), count
    finally:
        pool.shutdown()


@contextmanager
def _cluster(work: Callable[[Any], Any], address: str) -> Iterator[_Pool]:
    dask = import_extra("distributed", "cluster", "running on a cluster")
    try:
        client = dask.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise ClusterError("no Dask scheduler answers at this address", source=address) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
            # The scheduler keeps a task's arguments, so it can send them again to any later worker.
            # Data that were scattered would be lost with the last worker that holds them.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                sent = client.submit(_as_is, _Parcel(work), pure=False)
            width = max(sum(client.nthreads().values()), 1)
            yield (lambda task: client.submit(_run_sent, sent, _Parcel(task), pure=False)), width
        except (TimeoutError, dask.CancelledError, dask.KilledWorker) as error:
            cause = f"the cluster has no workers, or lost them ({type(error).__name__})"
            raise ClusterError(cause, source=address) from None
