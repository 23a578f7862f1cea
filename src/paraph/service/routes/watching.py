"""What monitoring asks, without a key: health and metrics."""

import asyncio
from typing import Any

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from paraph.errors import StoreError
from paraph.service import metrics
from paraph.service.access import Route, needs
from paraph.service.problems import problems
from paraph.store import Store

router = APIRouter(route_class=Route, tags=["Monitoring"], responses=problems(422))

_PATIENCE = 3


class Health:
    """Callers share one check at a time, so that a store that hangs holds only one thread."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._running: asyncio.Future[StoreError | None] | None = None

    async def require(self) -> None:
        if self._running is None or self._running.done():
            self._running = asyncio.ensure_future(
                to_thread.run_sync(self._fault, abandon_on_cancel=True)
            )
        done, _ = await asyncio.wait([self._running], timeout=_PATIENCE)
        if fault := done.pop().result() if done else StoreError("the store does not answer"):
            raise fault

    def _fault(self) -> StoreError | None:
        try:
            self._store.vault.check()
        except StoreError as error:
            return error
        return None


@router.get("/healthz", responses=problems(503), openapi_extra=needs("nothing"))
async def health(request: Request) -> dict[str, str]:
    """Say whether this worker has the store's key, and can write to it."""
    await request.app.state.health.require()
    return {"status": "ok"}


@router.get(
    "/metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}},
    openapi_extra=needs("nothing"),
)
def prometheus_metrics() -> Any:
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
