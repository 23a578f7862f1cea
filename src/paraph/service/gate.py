"""What every request passes: the caller's key or link, protective headers, and the stopwatch."""

import time
from collections.abc import Sequence
from http import HTTPMethod

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.errors import StoreError
from paraph.service.access import NO_KEY, NO_LINK, Callers
from paraph.service.metrics import REQUESTS
from paraph.service.problems import problem, unavailable

_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_HEADERS += [(b"referrer-policy", b"no-referrer")]
_FOR_BROWSERS = ("/v1/signing", "/v1/signing/checks")


class Gate:
    """Identifies the caller for all under /v1, known route or not.

    Pages of the `origins` may call the routes of signing links, and no others.
    """

    def __init__(self, app: ASGIApp, callers: Callers, origins: Sequence[str]) -> None:
        self._app, self._callers = app, callers
        self._for_browsers = CORSMiddleware(
            self._identified,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            expose_headers=["Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def send_protected(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS]
            await send(message)

        app = self._for_browsers if scope["path"].endswith(_FOR_BROWSERS) else self._identified
        try:
            await app(scope, receive, send_protected)
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "other")
            REQUESTS.labels(method, route, status).observe(time.perf_counter() - began)
        return None

    async def _identified(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        # Wherever /v1 stands in the path, so that no prefix of a mount or a proxy gets round it.
        if "/v1/" in scope["path"] + "/":
            scheme, _, secret = Headers(scope=scope).get("authorization", "").partition(" ")
            try:
                access = await self._callers.identify(secret.strip() * (scheme.lower() == "bearer"))
                scope["paraph.access"] = access
                if access is None:
                    cause = NO_LINK if scope["path"].endswith(_FOR_BROWSERS) else NO_KEY
                    app = problem(401, cause, {"WWW-Authenticate": "Bearer"})
            except HTTPException as error:
                app = problem(error.status_code, error.detail, error.headers)
            except StoreError as error:
                app = unavailable(error)
        await app(scope, receive, send)
