"""Verdicts, and finding signatures in documents."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

import paraph
from paraph.methods.registry import enroll
from paraph.reports.pictures import picture, preview
from paraph.service import options, replies
from paraph.service.access import Route, needs, require_role, store_of
from paraph.service.bodies import DOCUMENT, REFERENCES, SIGNATURE
from paraph.service.describing import described
from paraph.service.metrics import VERDICTS
from paraph.service.options import IdempotencyKey, SignerId
from paraph.service.problems import problems
from paraph.service.work import with_signatures
from paraph.signature import Scan, Signature
from paraph.signature.scan import data_url, png
from paraph.store import Store, verifying
from paraph.verification import Verdict
from paraph.verification.explanation import Explanation

router = APIRouter(prefix="/v1", route_class=Route, tags=["Verifying"])

_MOST_PREVIEWS = 20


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
    response: Response,
    id: SignerId,
    given: Annotated[options.Verifying, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Any:
    """Judge a signature, and log the verdict. A replay of an accepted one is rejected.

    If this attempt has locked the signer out, the reply has `Retry-After`.
    """
    store, policy, key = (
        store_of(request),
        given.policy,
        verifying.given_key(idempotency_key or None),
    )
    if given.explain or not given.guarded:
        require_role(request, "review")

    def work(query: Signature) -> Any:
        # Explaining comes first, so that its failure cannot hide a verdict that was logged.
        why = store.explain(id, query, policy=policy) if given.explain else None
        asked = verifying.Request(id, query, policy, given.document, key, given.guarded)
        verdict = counted_verdict(store, asked)
        if given.guarded and not verdict.accepted and (wait := store.seconds_locked(id)):
            response.headers["Retry-After"] = str(wait)
        return _reply(verdict, why)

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
    response_model_exclude_none=True,
    openapi_extra=needs("verify", described(document=0)),
)
async def find(request: Request, given: Annotated[options.Finding, Query()]) -> Any:
    """Find every signature in a picture or a PDF. Nothing is stored."""

    def work(document: Scan) -> Any:
        found = paraph.find(
            document, **given.model_dump(include={"min_confidence"}, exclude_none=True)
        )
        cut_outs = [vars(f) | {"signature": data_url(png(f.signature.pixels))} for f in found]
        return {
            "signatures": cut_outs,
            "pages": _previews(document, found) if given.previews else None,
        }

    return await with_signatures(request, [DOCUMENT], given.hints, work)


@router.post(
    "/checks",
    response_model=replies.Checked,
    openapi_extra=needs("verify", described(references=range(2))),
)
async def check(request: Request, given: Annotated[options.Reading, Query()]) -> Any:
    """Say whether these references could be enrolled together. Nothing is stored."""

    def work(references: list[Signature]) -> Any:
        enroll(references, method=store_of(request).method)
        return {"picture": picture(references[-1])}

    return await with_signatures(request, [REFERENCES], given.hints, work)


def _previews(document: Scan, found: list[paraph.Found]) -> list[dict[str, Any]]:
    """Of the signed pages, or else of the first."""
    signed = {each.page for each in found}
    pages = (page for page in document.pages() if page.number in signed or not signed)
    return [
        {
            "page": page.number,
            "box": page.to_file((0, 0, *page.image.size)),
            "picture": preview(page),
        }
        for page in islice(pages, min(len(signed), _MOST_PREVIEWS) or 1)
    ]


def _reply(verdict: Verdict, why: Explanation | None) -> dict[str, Any]:
    if why is not None and why.verdict != verdict:  # a replay, which its likeness does not explain
        why = Explanation(verdict)
    return vars(verdict) | {"explanation": why and replies.Why.of(why)}
