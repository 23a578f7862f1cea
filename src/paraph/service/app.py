"""Puts the service together."""

from contextlib import suppress
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST

import paraph
from paraph.errors import ArgumentError, ParaphError
from paraph.ink.rendering import on_paper
from paraph.service import metrics
from paraph.service.gate import Gate
from paraph.service.models import Problem, Why
from paraph.service.problems import add_handlers
from paraph.service.routes import api
from paraph.store import Store

_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'"
_PAGE, _REPORTS = files("paraph.service") / "page", files("paraph.reports")
_ASSETS = {
    "/": (_PAGE / "index.html", "text/html"),
    "/page.css": (_PAGE / "page.css", "text/css"),
    "/page.js": (_PAGE / "page.js", "text/javascript"),
    "/paraph-pad.js": (_PAGE / "paraph-pad.js", "text/javascript"),
    "/explanation.css": (_REPORTS / "explanation.css", "text/css"),
}


def create_app(store: Store, api_key: str) -> FastAPI:
    """An ASGI application that holds no state of its own, with its kernels ready."""
    require_key(api_key)
    warm_up(store)
    app: FastAPI = FastAPIOffline(
        title="paraph",
        version=paraph.__version__,
        summary="Tell whether a handwritten signature is genuine.",
        redoc_url=None,
        redirect_slashes=False,
    )
    app.add_middleware(Gate, api_key=api_key)
    add_handlers(app)
    app.include_router(api(store))

    @app.get("/healthz", responses={503: {"model": Problem}})
    def health() -> dict[str, str]:
        """Whether this worker can reach the store."""
        store.signers(limit=1)
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def prometheus_metrics() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    for route, (file, media_type) in _ASSETS.items():
        app.add_api_route(route, _sender(file.read_bytes(), media_type), include_in_schema=False)
    _declare_key(app.openapi())
    return app


def require_key(api_key: str) -> None:
    if not (api_key and api_key.isascii() and api_key.isprintable() and api_key == api_key.strip()):
        raise ArgumentError("the API key must be printable ASCII, with no space at either end")


def warm_up(store: Store) -> None:
    """Compile or load every kernel now, so that no request waits for it."""
    signer = paraph.SyntheticSigner()
    pens = [signer.genuine(number) for number in range(3)]
    scans = [on_paper(each, 300) for each in pens]
    for query, *references in (pens, scans):
        with suppress(ParaphError):  # not every method takes scans, or explains
            Why.of(paraph.enroll(references, method=store.method).explain(query))


def _sender(content: bytes, media_type: str) -> Any:
    # Other sites may load the pad as a module.
    headers = {"Content-Security-Policy": _POLICY, "Access-Control-Allow-Origin": "*"}

    async def send() -> Response:
        return Response(content, headers=headers, media_type=media_type)

    return send


def _declare_key(schema: dict[str, Any]) -> None:
    """The gate checks the key, so FastAPI does not know of it."""
    schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in schema["paths"].items():
        for operation in operations.values() if path.startswith("/v1") else ():
            operation["security"] = [{"key": []}]
