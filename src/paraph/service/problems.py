"""Errors as replies. Each names its cause, and echoes no signature."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from paraph.errors import (
    ConflictError,
    LockedOutError,
    NoSignatureError,
    NotFoundError,
    ParaphError,
    StoreError,
    UnknownReferenceError,
    UnknownSignerError,
    with_remedies,
)
from paraph.service.access import access_of, parameters_of
from paraph.service.replies import Problem

_STATUSES: dict[type, int] = {ConflictError: 409, LockedOutError: 429}
_STATUSES |= dict.fromkeys((UnknownSignerError, UnknownReferenceError, NotFoundError), 404)
_MEANINGS = {
    400: "The body is cut short, or is no JSON.",
    401: "The key or the link is missing, wrong or no longer valid.",
    403: "The key's role does not allow this.",
    404: "There is no such thing in your tenant.",
    408: "The body came too slowly.",
    409: "It exists or was done already, or the idempotency key was used for another request.",
    413: "The body is too large, or too much work for one request.",
    422: "The input is bad, for the cause given.",
    429: "The signer was rejected too often. `Retry-After` has the seconds to wait.",
    503: "The service is busy, or cannot reach the store. `Retry-After` has the seconds to wait.",
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """These replies, for a route's OpenAPI."""
    return {code: {"model": Problem, "description": _MEANINGS[code]} for code in statuses}


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **more: str
) -> JSONResponse:
    content = {"detail": detail.encode(errors="replace").decode(), **more}
    return JSONResponse(content, status, headers)


def unavailable(error: StoreError) -> JSONResponse:
    logging.getLogger("paraph").error("%s", error)
    return problem(503, "the store cannot be used; the server's log says why", {"Retry-After": "5"})


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(ParaphError)
    async def refused(request: Request, error: ParaphError) -> JSONResponse:
        if isinstance(error, StoreError):
            return unavailable(error)
        if access_of(request).link and str(error.source).startswith("signer "):
            error.source = "the signer"  # a link does not tell whose it is
        wait = {"Retry-After": str(error.retry_after)} if isinstance(error, LockedOutError) else {}
        detail = with_remedies(str(error), {each: f"`{each}`" for each in parameters_of(request)})
        more = {"code": "unsigned"} if isinstance(error, NoSignatureError) else {}
        return problem(_STATUSES.get(type(error), 422), detail, wait, **more)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = (f"{str(each['loc'][-1])[:40]}: {each['msg']}" for each in error.errors()[:5])
        return problem(422, "; ".join(causes))

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, error: ClientDisconnect) -> JSONResponse:
        return problem(400, "the body was cut short")
