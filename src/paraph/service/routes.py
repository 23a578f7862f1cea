"""The API under /v1."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Header, Path, Query, Request, Response

import paraph
from paraph.limits import MAX_NAME_LENGTH
from paraph.methods.registry import enroll
from paraph.service import models
from paraph.service.bodies import DOCUMENT, REFERENCES, SIGNATURE, described, receive
from paraph.service.metrics import VERDICTS
from paraph.signature.scan import data_url, png
from paraph.store import Signer, Store
from paraph.verification import Verdict
from paraph.verification.explanation import Explanation

Result = TypeVar("Result")

SignerId = Annotated[str, Path(max_length=MAX_NAME_LENGTH, examples=["ann"])]
Limit = Annotated[int, Query(ge=1, le=1000)]
_PROBLEMS = {
    401: "The API key is missing or wrong.",
    404: "No such signer or reference.",
    409: "The signer exists, or the idempotency key was used for another request.",
    413: "The body is too large.",
    422: "The input is bad, for the cause given.",
    429: "The signer was rejected too often. `Retry-After` has the seconds to wait.",
    503: "The store cannot be reached.",
}
# The work is mostly Python, so more threads than this would only wait for each other.
_THREADS = 4


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": models.Problem, "description": _PROBLEMS[code]} for code in statuses}


def api(store: Store) -> APIRouter:
    router = APIRouter(prefix="/v1", responses=_problems(401, 404, 422, 503))
    limiter = CapacityLimiter(_THREADS)

    async def in_thread(work: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(work, limiter=limiter)

    @router.post(
        "/signers/{id}/verifications",
        response_model=models.Verdict,
        response_model_exclude_none=True,
        responses=_problems(409, 413, 429),
        openapi_extra=described(SIGNATURE),
    )
    async def verify(
        request: Request,
        id: SignerId,
        options: Annotated[models.Judging, Query()],
        idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
    ) -> Any:
        """Judge a signature, and log the verdict. A replay of an accepted one is rejected."""
        body = await receive(request)

        def work() -> Any:
            [[query]] = body.signatures([SIGNATURE], options.hints)
            # Explaining comes first, so that its failure cannot hide a verdict that was logged.
            why = store.explain(id, query, policy=options.policy) if options.explain else None
            key = idempotency_key or None
            verdict = store.verify(id, query, idempotency_key=key, policy=options.policy)
            return _reply(verdict, why)

        return await in_thread(work)

    @router.get("/signers/{id}/verifications", response_model=models.Log)
    async def log(
        id: SignerId,
        before: Annotated[int | None, Query(ge=0, lt=2**53)] = None,
        limit: Limit = 100,
    ) -> Any:
        """The signer's verifications, latest first."""
        found = await in_thread(lambda: store.log(id, before=before, limit=limit + 1))
        return {
            "verifications": found[:limit],
            "next": found[limit - 1].id if found[limit:] else None,
        }

    @router.put(
        "/signers/{id}",
        status_code=201,
        response_model=Signer,
        responses={
            200: {"model": Signer, "description": "Replaced."},
            **_problems(409, 413),
        },
        openapi_extra=described(REFERENCES),
    )
    async def enroll_signer(
        request: Request,
        response: Response,
        id: SignerId,
        options: Annotated[models.Enrolling, Query()],
    ) -> Any:
        """Enrol a signer from genuine signatures; five is a good number."""
        body = await receive(request)
        signer = await in_thread(
            lambda: store.enroll(
                id,
                body.signatures([REFERENCES], options.hints)[0],
                replace=options.replace,
                all_signatures=options.all_signatures,
            )
        )
        response.status_code = 201 if signer.created == signer.updated else 200
        return signer

    @router.post(
        "/signers/{id}/references",
        response_model=Signer,
        responses=_problems(413),
        openapi_extra=described(REFERENCES),
    )
    async def add_references(
        request: Request, id: SignerId, options: Annotated[models.Referencing, Query()]
    ) -> Any:
        """Add to a signer's references."""
        body = await receive(request)
        return await in_thread(
            lambda: store.enroll(
                id,
                body.signatures([REFERENCES], options.hints)[0],
                add=True,
                all_signatures=options.all_signatures,
            )
        )

    @router.get("/signers/{id}/references", response_model=models.References)
    async def list_references(id: SignerId) -> Any:
        """Each reference's id, date, origin and device, and whether it fits the rest badly."""
        return {"references": await in_thread(lambda: store.list_references(id))}

    @router.delete("/signers/{id}/references/{reference}", response_model=Signer)
    async def remove_reference(id: SignerId, reference: Annotated[int, Path(ge=0)]) -> Any:
        return await in_thread(lambda: store.remove_reference(id, reference))

    @router.post(
        "/signers/{id}/learned",
        response_model=Signer,
        responses=_problems(413),
        openapi_extra=described(SIGNATURE),
    )
    async def learn(
        request: Request, id: SignerId, options: Annotated[models.Reading, Query()]
    ) -> Any:
        """Learn from a signature that was confirmed by other means. Learned ones roll over."""
        body = await receive(request)
        return await in_thread(
            lambda: store.learn(id, body.signatures([SIGNATURE], options.hints)[0][0])
        )

    @router.delete("/signers/{id}/learned", response_model=Signer)
    async def unlearn(id: SignerId, options: Annotated[models.Unlearning, Query()]) -> Any:
        """Remove the references that were learned from a time on."""
        return await in_thread(lambda: store.unlearn(id, options.since))

    @router.get("/signers/{id}", response_model=Signer)
    async def get_signer(id: SignerId) -> Any:
        return await in_thread(lambda: store.signer(id))

    @router.delete("/signers/{id}", status_code=204)
    async def delete_signer(id: SignerId) -> None:
        """Remove the signer with their references and their log."""
        await in_thread(lambda: store.delete(id))

    @router.get("/signers", response_model=models.Signers)
    async def list_signers(after: str | None = None, limit: Limit = 100) -> Any:
        """The signers in the order of their ids."""
        found = await in_thread(lambda: store.signers(after=after, limit=limit + 1))
        return {"signers": found[:limit], "next": found[limit - 1].id if found[limit:] else None}

    @router.post(
        "/comparisons",
        response_model=models.Verdict,
        response_model_exclude_none=True,
        responses=_problems(413),
        openapi_extra=described(SIGNATURE, REFERENCES),
    )
    async def compare(request: Request, options: Annotated[models.Comparing, Query()]) -> Any:
        """Judge a signature against the references given. Nothing is stored or counted."""
        body = await receive(request)

        def work() -> Any:
            [query], references = body.signatures([SIGNATURE, REFERENCES], options.hints)
            template = enroll(
                references,
                method=store.method,
                policy=options.policy,
                all_signatures=options.all_signatures,
            )
            return _reply(
                template.verify(query), template.explain(query) if options.explain else None
            )

        return await in_thread(work)

    @router.post(
        "/findings",
        response_model=models.Findings,
        responses=_problems(413),
        openapi_extra=described(DOCUMENT),
    )
    async def find(request: Request, options: Annotated[models.Finding, Query()]) -> Any:
        """Find every signature in a picture or a PDF. Nothing is stored."""
        body = await receive(request)

        def work() -> Any:
            [[document]] = body.signatures([DOCUMENT], options.hints)
            found = paraph.find(
                document, **options.model_dump(include={"min_confidence"}, exclude_none=True)
            )
            return {
                "signatures": [
                    vars(f) | {"signature": data_url(png(f.signature.pixels))} for f in found
                ]
            }

        return await in_thread(work)

    return router


def _reply(verdict: Verdict, why: Explanation | None) -> dict[str, Any]:
    VERDICTS.labels(verdict.outcome).inc()
    if why is not None and why.verdict != verdict:  # a replay, which its likeness does not explain
        why = Explanation(verdict)
    return vars(verdict) | {"explanation": why and models.Why.of(why)}
