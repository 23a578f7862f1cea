"""Puts the service together."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from anyio import to_thread
from fastapi import FastAPI

import paraph
from paraph.errors import ArgumentError, ParaphError, StoreError
from paraph.ink.rendering import on_paper
from paraph.service.access import Callers
from paraph.service.describing import SCHEMAS
from paraph.service.gate import Gate
from paraph.service.load import Load
from paraph.service.pages import add_pages
from paraph.service.problems import add_handlers
from paraph.service.replies import Why
from paraph.service.routes import TAGS, api, watching
from paraph.store import Store

_ORIGIN = r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?"
_SECONDS_BETWEEN_SWEEPS = 3600


def create_app(
    store: Store, api_key: str, *, origins: Sequence[str] = (), public_url: str | None = None
) -> FastAPI:
    """Make the service as an ASGI application, with its kernels compiled.

    Parameters
    ----------
    store
        The open store. The application holds no other state, so many may share one database.
    api_key
        A key that may administer the default tenant. Other keys are kept in the store.
    origins
        The sites that may use signing links from their own pages, or show the signing page in a
        frame, such as "https://app.example.com".
    public_url
        Where browsers reach the service, for signing links. By default, where the request came to.
    """
    require_settings(api_key, origins, public_url)
    warm_up(store)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(_sweep(store))
        yield
        sweeping.cancel()

    app = FastAPI(
        title="paraph",
        version=paraph.__version__,
        summary="Tell whether a handwritten signature is genuine.",
        servers=[{"url": "."}],
        openapi_tags=TAGS,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.load, app.state.health = Load(), watching.Health(store)
    app.state.public_url = public_url
    app.add_middleware(Gate, callers=Callers(store, api_key, app.state.load), origins=origins)
    add_handlers(app)
    app.include_router(api)
    app.include_router(watching.router)
    add_pages(app, origins)
    app.state.parameters = _completed(app.openapi())
    return app


def require_settings(api_key: str, origins: Sequence[str], public_url: str | None) -> None:
    if not (api_key and api_key.isascii() and api_key.isprintable() and api_key == api_key.strip()):
        raise ArgumentError("the API key must be printable ASCII, with no space at either end")
    if isinstance(origins, str) or not all(re.fullmatch(_ORIGIN, each) for each in origins):
        raise ArgumentError(
            "each origin must be like https://app.example.com, in lower case and with no path"
        )
    if public_url is not None and not re.fullmatch(_ORIGIN + r"(/[^\s?#]*)?", public_url):
        raise ArgumentError("the public URL must be like https://example.com/paraph")


def warm_up(store: Store) -> None:
    """Compile or load every kernel now, so that no request waits for it."""
    signer = paraph.SyntheticSigner()
    pens = [signer.genuine(number) for number in range(3)]
    scans = [on_paper(each, 300) for each in pens]
    for query, *references in (pens, scans):
        with suppress(ParaphError):  # not every method takes scans, or explains
            Why.of(paraph.enroll(references, method=store.method).explain(query))


async def _sweep(store: Store) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        try:
            await to_thread.run_sync(store.drop_expired, abandon_on_cancel=True)
        except StoreError as error:
            logging.getLogger("paraph").error("%s", error)


def _completed(schema: dict[str, Any]) -> dict[str, list[str]]:
    """Add what FastAPI does not know of, and give each route's query parameters by its name."""
    bearer = {"type": "http", "scheme": "bearer"}
    schema["components"]["securitySchemes"] = {
        "key": bearer | {"description": "An API key."},
        "link": bearer | {"description": "The token of a signing link."},
    }
    schema["components"]["schemas"] |= SCHEMAS
    return {
        route["operationId"]: [p["name"] for p in route.get("parameters", ()) if p["in"] == "query"]
        for path in schema["paths"].values()
        for route in path.values()
    }
