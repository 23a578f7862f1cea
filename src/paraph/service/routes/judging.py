"""Verdicts, and finding signatures in documents."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

import paraph
from paraph.methods.registry import enroll
from paraph.service import options, replies
from paraph.service.access import Route, needs, require_role, store_of
from paraph.service.bodies import DOCUMENT, REFERENCES, SIGNATURE
from paraph.service.describing import described
from paraph.service.metrics import VERDICTS
from paraph.service.options import IdempotencyKey, SignerId
from paraph.service.problems import problems
from paraph.service.work import with_signatures
from paraph.signature import Signature
from paraph.signature.scan import data_url, png
from paraph.store import Store, verifying
from paraph.verification import Verdict
from paraph.verification.explanation import Explanation

router = APIRouter(prefix="/v1", route_class=Route, tags=["Verifying"])


def counted_verdict(store: Store, asked: verifying.Request) -> Verdict:
    verdict, is_repeat = store.verifier.verify(asked)
    if not is_repeat:
        VERDICTS.labels(verdict.outcome).inc()
    return verdict


@router.post(
    "/signers/{id}/verifications",
    response_model=replies.Verdict,
    response_model_exclude_none=True,
    responses=problems(429),
    openapi_extra=needs("verify", described(signature=5)),
)
async def verify(
    request: Request,
    id: SignerId,
    given: Annotated[options.Verifying, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Any:
    """Judge a signature, and log the verdict. A replay of an accepted one is rejected."""
    store, policy, key = (
        store_of(request),
        given.policy,
        verifying.given_key(idempotency_key or None),
    )
    if given.explain:
        require_role(request, "review")

    def work(query: Signature) -> Any:
        # Explaining comes first, so that its failure cannot hide a verdict that was logged.
        why = store.explain(id, query, policy=policy) if given.explain else None
        return _reply(
            counted_verdict(store, verifying.Request(id, query, policy, given.document, key)), why
        )

    return await with_signatures(request, [SIGNATURE], given.hints, work)


@router.post(
    "/comparisons",
    response_model=replies.Verdict,
    response_model_exclude_none=True,
    openapi_extra=needs("verify", described(signature=5, references=range(3))),
)
async def compare(request: Request, given: Annotated[options.Comparing, Query()]) -> Any:
    """Judge a signature against the references given. Nothing is stored."""

    def work(query: Signature, references: list[Signature]) -> Any:
        method, whole = store_of(request).method, given.all_signatures
        template = enroll(references, method=method, policy=given.policy, all_signatures=whole)
        why = template.explain(query) if given.explain else None
        verdict = why.verdict if why else template.verify(query)
        VERDICTS.labels(verdict.outcome).inc()
        return _reply(verdict, why)

    return await with_signatures(request, [SIGNATURE, REFERENCES], given.hints, work)


@router.post(
    "/findings",
    response_model=replies.Findings,
    openapi_extra=needs("verify", described(document=0)),
)
async def find(request: Request, given: Annotated[options.Finding, Query()]) -> Any:
    """Find every signature in a picture or a PDF. Nothing is stored."""

    def work(document: Signature) -> Any:
        found = paraph.find(
            document, **given.model_dump(include={"min_confidence"}, exclude_none=True)
        )
        return {
            "signatures": [
                vars(f) | {"signature": data_url(png(f.signature.pixels))} for f in found
            ]
        }

    return await with_signatures(request, [DOCUMENT], given.hints, work)


def _reply(verdict: Verdict, why: Explanation | None) -> dict[str, Any]:
    if why is not None and why.verdict != verdict:  # a replay, which its likeness does not explain
        why = Explanation(verdict)
    return vars(verdict) | {"explanation": why and replies.Why.of(why)}
