"""Signers and their references."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from paraph.reports.pictures import picture
from paraph.service import options, replies
from paraph.service.access import Route, ask, needs, store_of
from paraph.service.bodies import REFERENCES, SIGNATURE
from paraph.service.describing import described
from paraph.service.options import IdempotencyKey, Limit, Serial, SignerId
from paraph.service.work import with_signatures
from paraph.signature import Signature
from paraph.store import Signer
from paraph.store.holdings import Holdings, holdings

router = APIRouter(prefix="/v1", route_class=Route, tags=["Signers"])
removing = APIRouter(prefix="/v1", route_class=Route, tags=["Removing references"])
deleting = APIRouter(prefix="/v1", route_class=Route, tags=["Deleting a signer"])


@router.put(
    "/signers/{id}",
    status_code=201,
    response_model=Signer,
    responses={200: {"model": Signer, "description": "Replaced."}},
    openapi_extra=needs("administer", described(references=range(3))),
)
async def enroll_signer(
    request: Request,
    response: Response,
    id: SignerId,
    given: Annotated[options.Enrolling, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Any:
    """Enrol a signer from genuine signatures. Five is a good number."""

    def work(references: list[Signature]) -> Signer:
        chosen = given.model_dump(include={"replace", "all_signatures"})
        return store_of(request).enroll(
            id, references, idempotency_key=idempotency_key or None, **chosen
        )

    signer = await with_signatures(request, [REFERENCES], given.hints, work)
    response.status_code = 201 if signer.created == signer.updated else 200
    return signer


@router.post(
    "/signers/{id}/references",
    response_model=Signer,
    openapi_extra=needs("administer", described(references=range(3, 4))),
)
async def add_references(
    request: Request,
    id: SignerId,
    given: Annotated[options.Referencing, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Any:
    """Add to a signer's references."""

    def work(references: list[Signature]) -> Signer:
        return store_of(request).enroll(
            id,
            references,
            add=True,
            all_signatures=given.all_signatures,
            idempotency_key=idempotency_key or None,
        )

    return await with_signatures(request, [REFERENCES], given.hints, work)


@router.post(
    "/signers/{id}/learned",
    response_model=Signer,
    openapi_extra=needs("administer", described(signature=4)),
)
async def learn(request: Request, id: SignerId, given: Annotated[options.Reading, Query()]) -> Any:
    """Learn from a signature that was confirmed by other means. The latest seven are kept."""
    store = store_of(request)
    return await with_signatures(request, [SIGNATURE], given.hints, lambda s: store.learn(id, s))


@router.get("/signers", response_model=replies.Signers, openapi_extra=needs("review"))
async def list_signers(
    request: Request, after: str | None = None, search: str | None = None, limit: Limit = 100
) -> Any:
    """List the signers in the order of their ids. `search` keeps the ids that hold some text."""
    found = await ask(
        request, lambda store: store.signers(after=after, search=search, limit=limit + 1)
    )
    return replies.paged("signers", found, limit)


@router.get("/signers/{id}", response_model=Signer, openapi_extra=needs("review"))
async def get_signer(request: Request, id: SignerId) -> Any:
    return await ask(request, lambda store: store.signer(id))


@router.get(
    "/signers/{id}/references", response_model=replies.References, openapi_extra=needs("review")
)
async def list_references(request: Request, id: SignerId, pictures: bool = False) -> Any:
    """Give each reference's id, date, origin and device, and whether it fits the rest badly."""
    if not pictures:
        return {
            "references": list(
                map(vars, await ask(request, lambda store: store.list_references(id)))
            )
        }

    def drawn() -> list[dict[str, Any]]:
        held = store_of(request).shown_references(id)
        return [vars(about) | {"picture": picture(signature)} for about, signature in held]

    return {"references": await request.app.state.load.slowly(drawn, 0.2)}


@router.get("/signers/{id}/export", response_model=Holdings, openapi_extra=needs("administer"))
async def export_signer(request: Request, id: SignerId) -> Any:
    """Give all that is held on a signer, with their signatures unencrypted."""
    return await request.app.state.load.slowly(lambda: holdings(store_of(request), id), 1)


@removing.delete(
    "/signers/{id}/references/{reference}", response_model=Signer, openapi_extra=needs("administer")
)
async def remove_reference(request: Request, id: SignerId, reference: Serial) -> Any:
    return await ask(request, lambda store: store.remove_reference(id, reference))


@removing.delete("/signers/{id}/learned", response_model=Signer, openapi_extra=needs("administer"))
async def unlearn(
    request: Request, id: SignerId, given: Annotated[options.Unlearning, Query()]
) -> Any:
    """Remove the references that were learned from a time on."""
    return await ask(request, lambda store: store.unlearn(id, given.since))


@deleting.delete("/signers/{id}", status_code=204, openapi_extra=needs("administer"))
async def delete_signer(request: Request, id: SignerId) -> None:
    """Remove the signer with their references, log, review cases and signing links."""
    await ask(request, lambda store: store.delete(id))
