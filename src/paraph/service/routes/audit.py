"""The log."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from paraph.service import options, replies
from paraph.service.access import Route, ask, needs, store_of
from paraph.service.options import Cursor, Limit, SignerId
from paraph.store.audit import as_csv, as_json_lines

router = APIRouter(prefix="/v1", route_class=Route, tags=["Log"])

_FORMATS = {"csv": (as_csv, "text/csv"), "jsonl": (as_json_lines, "application/x-ndjson")}
_LINES_A_PIECE = 200


@router.get(
    "/signers/{id}/verifications", response_model=replies.Log, openapi_extra=needs("review")
)
async def list_verifications(
    request: Request, id: SignerId, before: Cursor = None, limit: Limit = 100
) -> Any:
    """List a signer's verifications, latest first."""
    found = await ask(request, lambda store: store.log(id, before=before, limit=limit + 1))
    return replies.paged("verifications", found, limit)


@router.get("/log", response_model=replies.Events, openapi_extra=needs("review"))
async def list_events(request: Request, given: Annotated[options.LogPage, Query()]) -> Any:
    """List verifications, enrolments, removals, decisions and changes of keys, latest first."""
    found = await ask(
        request,
        lambda store: store.events(before=given.before, limit=given.limit + 1, **given.wanted),
    )
    return replies.paged("entries", found, given.limit)


@router.get(
    "/log/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for _, kind in _FORMATS.values()}}},
    openapi_extra=needs("review"),
)
async def export_log(request: Request, given: Annotated[options.LogExport, Query()]) -> Any:
    """Give every entry that passes the filter, as CSV or JSON Lines."""
    # Once the reply has begun, a bad filter could no longer be refused.
    await ask(request, lambda store: store.events(limit=1, **given.wanted))
    write, kind = _FORMATS[given.format]
    lines = write(store_of(request).all_events(**given.wanted))
    saving = {"Content-Disposition": f'attachment; filename="paraph-log.{given.format}"'}
    return StreamingResponse(_pieces(lines), headers=saving, media_type=kind)


def _pieces(lines: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(islice(lines, _LINES_A_PIECE)), "")
