"""Signing links: what a server does with one, and what the browser that holds one may do."""

from dataclasses import fields, replace
from typing import Any

from fastapi import APIRouter, Request

from paraph.errors import ArgumentError, ConflictError, SignatureError
from paraph.formats.hints import Hints
from paraph.methods.registry import enroll
from paraph.service import options, replies
from paraph.service.access import Route, access_of, ask, needs, require_role, store_of
from paraph.service.bodies import REFERENCES, SIGNATURE
from paraph.service.describing import described, either
from paraph.service.problems import problems
from paraph.service.routes.judging import counted_verdict
from paraph.service.work import with_signatures
from paraph.signature import Signature, Trajectory, all_of
from paraph.store import Link, verifying
from paraph.verification import Policy
from paraph.verification.guards import objection

router = APIRouter(prefix="/v1", route_class=Route, tags=["Signing links"])
signing = APIRouter(prefix="/v1", route_class=Route, tags=["For the browser that holds a link"])


@router.post(
    "/links", status_code=201, response_model=replies.MadeLink, openapi_extra=needs("verify")
)
async def make_link(request: Request, given: options.NewLink) -> Any:
    """Make a link that lets a browser sign once. One to enrol needs a key that may administer."""
    if given.purpose == "enrol":
        require_role(request, "administer")
    chosen = given.model_dump(exclude={each.name for each in fields(Policy)}, exclude_none=True)
    link = await ask(request, lambda store: store.links.make(**chosen, policy=given.policy))
    base = str(request.app.state.public_url or request.base_url).rstrip("/")
    return vars(link) | {"url": f"{base}/sign#{link.token}"}


@router.get("/links/{id}", response_model=replies.Link, openapi_extra=needs("verify"))
async def get_link(request: Request, id: str) -> Any:
    """Give a link's status, and its verdict once there is one."""
    return await ask(request, lambda store: store.links.get(id))


@signing.get("/signing", response_model=replies.OpenSigning, openapi_extra=needs("link"))
async def get_signing(request: Request) -> Any:
    """Say what this link asks of the signer."""
    link = _link_of(request)
    # Once the link is used, a lockout would tell the outcome.
    is_open = link.purpose == "verify" and link.status == "waiting"
    wait = await ask(request, lambda store: store.seconds_locked(link.signer)) if is_open else 0
    return vars(link) | {"wait": wait}


@signing.post(
    "/signing/checks", status_code=204, openapi_extra=needs("link", described(references=range(2)))
)
async def check_signing(request: Request) -> None:
    """Check the signatures given so far for an enrolment. Nothing is stored."""
    link = _link_of(request)

    def work(references: list[Signature]) -> None:
        if link.purpose != "enrol" or len(references) > link.signatures:
            raise ArgumentError("this link does not take so many references")
        enroll(_movements(references), method=store_of(request).method)

    await with_signatures(request, [REFERENCES], Hints(), work)


@signing.post(
    "/signing",
    response_model=replies.Signing,
    responses=problems(429),
    openapi_extra=needs("link", either(described(signature=6), described(references=range(5)))),
)
async def sign(request: Request) -> Any:
    """Use the link: give `references` to enrol, or a `signature`. Sending the same again is safe.

    The reply does not tell the outcome. The server that made the link fetches that.
    """
    link, store = _link_of(request), store_of(request)

    def enrol(references: list[Signature]) -> None:
        if len(references) != link.signatures:
            raise ArgumentError(f"this link takes {link.signatures} references")
        store.enrolments.enrol(
            link.signer,
            _movements(references),
            replace=link.replaces,
            document=link.document,
            retry_key=link.retry_key,
        )

    def verify(query: Signature) -> None:
        if ruling := objection(*_movements([query])):  # a slip of the hand must not use the link up
            raise SignatureError(ruling.reason)
        asked = verifying.Request(link.signer, query, link.policy, link.document, link.retry_key)
        counted_verdict(store, asked)

    field, work = (REFERENCES, enrol) if link.purpose == "enrol" else (SIGNATURE, verify)
    try:
        await with_signatures(request, [field], Hints(), work)
    except ConflictError:
        raise ConflictError("this link has been used, or is no longer needed") from None
    return replace(link, status="done")


def _link_of(request: Request) -> Link:
    link = access_of(request).link
    assert link is not None
    return link


def _movements(signatures: list[Signature]) -> list[Trajectory]:
    """A picture could be cut from any document, so a browser must give the movement."""
    return all_of(Trajectory, signatures, "a signing link")
