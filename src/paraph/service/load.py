"""Bounds the bytes and the work in flight in one worker, so that large requests stall no others.

Quick work has several threads. Slow work takes its turn on one.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

from paraph.limits import MAX_BODY_BYTES

Result = TypeVar("Result")

# The work is mostly Python, so more threads than this would only wait for each other.
_QUICK_THREADS, _MOST_QUICK_REQUESTS = 4, 256
_MOST_SLOW_SECONDS = 40
# Large bodies have room of their own, so that they cannot crowd out the usual ones.
USUAL_BODY_BYTES = 2 * 2**20
_ROOM_FOR_USUAL, _ROOM_FOR_LARGE = 32 * 2**20, 2 * MAX_BODY_BYTES
_STALL_SECONDS, _UPLOAD_SECONDS = 20, 300


class _Room:
    """Only the event loop's thread may use it."""

    def __init__(self, size: float) -> None:
        self._size, self.taken = size, 0.0

    @contextmanager
    def holding(self, amount: float, retry_after: float = 1) -> Iterator[None]:
        if self.taken + amount > self._size:
            headers = {"Retry-After": str(max(math.ceil(retry_after), 1))}
            raise HTTPException(503, "the service is busy; try again shortly", headers)
        self.taken += amount
        try:
            yield
        finally:
            self.taken -= amount


class Load:
    def __init__(self) -> None:
        self._quick_threads, self._slow_thread = CapacityLimiter(_QUICK_THREADS), CapacityLimiter(1)
        self._quick, self._slow = _Room(_MOST_QUICK_REQUESTS), _Room(_MOST_SLOW_SECONDS)
        self._usual_bodies, self._large_bodies = _Room(_ROOM_FOR_USUAL), _Room(_ROOM_FOR_LARGE)

    async def quickly(self, work: Callable[[], Result]) -> Result:
        with self._quick.holding(1):
            return await _in_thread(work, self._quick_threads)

    async def slowly(self, work: Callable[[], Result], seconds: float) -> Result:
        """The work is expected to take about so many `seconds`."""
        with self._slow.holding(min(seconds, _MOST_SLOW_SECONDS / 2), self._slow.taken / 4):
            return await _in_thread(work, self._slow_thread)

    @asynccontextmanager
    async def receiving(self, request: Request, limit: int) -> AsyncIterator[bytes]:
        """The body, held in memory so that no signature is ever spooled to a disk."""
        length = request.headers.get("content-length", "")
        size = int(length[:20]) if length.isdecimal() else 0
        if size > limit:
            raise _too_large(limit)
        size = limit if "transfer-encoding" in request.headers else size
        room = self._usual_bodies if size <= USUAL_BODY_BYTES else self._large_bodies
        with room.holding(size, self._slow.taken / 4):
            yield await _body(request, limit)


async def _in_thread(work: Callable[[], Result], threads: CapacityLimiter) -> Result:
    # Only a shutdown cancels a request, and it must not wait for a database that hangs.
    return await to_thread.run_sync(work, limiter=threads, abandon_on_cancel=True)


async def _body(request: Request, limit: int) -> bytes:
    pieces, size, now = [], 0, asyncio.get_running_loop().time
    deadline = now() + _UPLOAD_SECONDS
    try:
        async with asyncio.timeout(_STALL_SECONDS) as timeout:
            async for piece in request.stream():
                if (size := size + len(piece)) > limit:
                    raise _too_large(limit)
                pieces.append(piece)
                timeout.reschedule(min(now() + _STALL_SECONDS, deadline))
    except TimeoutError:
        raise HTTPException(408, "the body came too slowly", {"Connection": "close"}) from None
    return b"".join(pieces)


def _too_large(limit: int) -> HTTPException:
    if not limit:
        return HTTPException(422, "this request takes no body")
    return HTTPException(413, f"the body is past the limit of {limit >> 10:,} KiB")
