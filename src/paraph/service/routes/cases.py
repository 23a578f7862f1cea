"""The review queue."""

from typing import Any

from fastapi import APIRouter, Request

from paraph.reports.pictures import picture
from paraph.service import options, replies
from paraph.service.access import Route, ask, needs
from paraph.service.options import Cursor, Limit, Serial
from paraph.store import Decision, Store
from paraph.store.transfer import document_of

router = APIRouter(prefix="/v1", route_class=Route, tags=["Review"])


@router.get("/cases", response_model=replies.Cases, openapi_extra=needs("review"))
async def list_cases(
    request: Request, signer: str | None = None, after: Cursor = None, limit: Limit = 100
) -> Any:
    """List the verifications that wait for a reviewer, oldest first."""
    found = await ask(
        request, lambda store: store.cases(signer=signer, after=after or 0, limit=limit + 1)
    )
    return replies.paged("cases", found, limit)


@router.get("/cases/{id}", response_model=replies.CaseWithSignature, openapi_extra=needs("review"))
async def get_case(request: Request, id: Serial) -> Any:
    """Give one case with its signature, by the id of its verdict."""

    def work(store: Store) -> Any:
        signature = store.questioned(id)
        shown = {"id": id, "signature": document_of(signature), "picture": picture(signature)}
        return vars(store.case(id)) | shown

    return await ask(request, work)


@router.post("/cases/{id}/decision", response_model=Decision, openapi_extra=needs("review"))
async def decide(request: Request, id: Serial, given: options.NewDecision) -> Any:
    """Close a case. If someone has decided it already, the reply is 409."""
    return await ask(
        request, lambda store: store.decide(id, genuine=given.genuine, learn=bool(given.learn))
    )
