"""Shares work that releases the GIL between the machine's cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None = None
) -> list[Result]:
    """The result of each task, in order. This thread works too; None means every core."""
    waiting = deque(enumerate(tasks))
    results: dict[int, Result] = {}

    def drain() -> None:
        try:
            while True:
                try:
                    index, task = waiting.popleft()
                except IndexError:
                    return
                results[index] = work(task)
        finally:
            waiting.clear()  # after an error or an interrupt, the other threads stop too

    helpers = min(threads or cores(), len(waiting)) - 1
    if helpers < 1:
        drain()
    else:
        # A pool that outlived the call would be dead in a forked child.
        with ThreadPoolExecutor(helpers) as pool:
            started = [pool.submit(drain) for _ in range(helpers)]
            drain()
        for helper in started:
            helper.result()
    return [results[index] for index in range(len(results))]
