"""What every request passes: the API key, protective headers, and the stopwatch."""

import hmac
import time
from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.service.metrics import REQUESTS

_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_HEADERS += [(b"referrer-policy", b"no-referrer")]


class Gate:
    """Checks the key before any of a body is read, for all under /v1, known route or not."""

    def __init__(self, app: ASGIApp, api_key: str) -> None:
        self._app, self._key = app, api_key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def send_protected(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        # Wherever /v1 stands in the path, so that no prefix of a mount or a proxy gets round it.
        if "/v1/" in scope["path"] + "/" and not self._is_authorised(scope):
            problem = {"detail": "give the API key, as Authorization: Bearer KEY"}
            app = JSONResponse(problem, 401, {"WWW-Authenticate": "Bearer"})
        try:
            await app(scope, receive, send_protected)
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "other")
            REQUESTS.labels(method, route, status).observe(time.perf_counter() - began)
        return None

    def _is_authorised(self, scope: Scope) -> bool:
        scheme, _, key = Headers(scope=scope).get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(
            key.strip().encode("latin-1"), self._key
        )
