"""Errors as replies. Each names its cause, and echoes no input."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from paraph.errors import ConflictError, LockedOutError, ParaphError, StoreError, UnknownSignerError

_STATUSES = {UnknownSignerError: 404, ConflictError: 409, LockedOutError: 429}


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(ParaphError)
    async def refused(_: Request, error: ParaphError) -> JSONResponse:
        headers = (
            {"Retry-After": str(error.retry_after)} if isinstance(error, LockedOutError) else {}
        )
        return _problem(_STATUSES.get(type(error), 422), str(error), headers)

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


def _problem(status: int, detail: str, headers: dict[str, str]) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)
