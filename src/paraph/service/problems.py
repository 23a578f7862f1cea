"""Errors as replies. Each names its cause, and echoes no input."""

import logging
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from paraph.errors import (
    ConflictError,
    LockedOutError,
    NoSignatureError,
    ParaphError,
    StoreError,
    UnknownReferenceError,
    UnknownSignerError,
    with_remedies,
)

_STATUSES: dict[type, int] = {ConflictError: 409, LockedOutError: 429}
_STATUSES |= dict.fromkeys((UnknownSignerError, UnknownReferenceError), 404)


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(ParaphError)
    async def refused(request: Request, error: ParaphError) -> JSONResponse:
        headers = (
            {"Retry-After": str(error.retry_after)} if isinstance(error, LockedOutError) else {}
        )
        detail = with_remedies(str(error), _options_of(request))
        more = {"code": "unsigned"} if isinstance(error, NoSignatureError) else {}
        return _problem(_STATUSES.get(type(error), 422), detail, headers, **more)

    @app.exception_handler(StoreError)
    async def unavailable(_: Request, error: StoreError) -> JSONResponse:
        logging.getLogger("paraph").error("%s", error)
        return _problem(503, "the store cannot be used; the server's log says why", {})

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = (f"{str(each['loc'][-1])[:40]}: {each['msg']}" for each in error.errors()[:5])
        return _problem(422, "; ".join(causes), {})

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, error: ClientDisconnect) -> JSONResponse:
        return _problem(400, "the body was cut short", {})


def _options_of(request: Request) -> dict[str, str]:
    """The query parameters of the route that was asked."""
    route, schema = request.scope["route"], request.app.openapi()
    operations = [each for path in schema["paths"].values() for each in path.values()]
    own: dict[str, Any] = next(
        (each for each in operations if each["operationId"] == route.unique_id), {}
    )
    return {each["name"]: f"`{each['name']}`" for each in own.get("parameters", ())}


def _problem(status: int, detail: str, headers: dict[str, str], **more: str) -> JSONResponse:
    return JSONResponse(
        {"detail": detail.encode(errors="replace").decode(), **more}, status, headers
    )
