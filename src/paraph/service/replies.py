"""What replies hold, as OpenAPI shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from paraph.reports.explanation import explanation_fragment
from paraph.signature.scan import Box
from paraph.store import LogEntry, Reference, Signer
from paraph.store.api_keys import Role
from paraph.store.links import Purpose
from paraph.verification.explanation import Explanation
from paraph.verification.verdict import Code, Outcome

_BOX = "Left, top, right and bottom, in pixels of the upright page."


class Why(BaseModel):
    summary: str
    start: float
    contributions: dict[str, float] = Field(description="With `start`, these add up to the score.")
    html: str = Field(description="Drawings and charts, for the stylesheet /explanation.css.")

    @staticmethod
    def of(explanation: Explanation) -> "Why":
        return Why(
            summary=explanation.summary,
            start=explanation.start,
            contributions=dict(explanation.contributions),
            html=explanation_fragment(explanation),
        )


class Verdict(BaseModel):
    id: int | None = Field(None, description="Its entry in the log. A comparison has none.")
    accepted: bool
    outcome: Outcome
    code: Code = Field(description="A stable word for the reason.")
    score: float = Field(description="Higher is more genuine; by default a log10 likelihood ratio.")
    threshold: float
    reason: str
    channels: list[str]
    page: int | None = None
    box: Box | None = Field(None, description=_BOX)
    seen_before: bool = Field(description="The store knew this signature already.")
    explanation: Why | None = None


class Found(BaseModel):
    page: int
    box: Box = Field(description=_BOX)
    confidence: float
    is_guess: bool = Field(description="It counts only as its page's best, and may be a note.")
    signature: str = Field(description="Its handwriting alone, as a PNG in a data URL.")


class Preview(BaseModel):
    page: int
    box: Box = Field(description="All of the page, in the pixels of the signatures' boxes.")
    picture: str


class Findings(BaseModel):
    signatures: list[Found]
    pages: list[Preview] | None = None


class Checked(BaseModel):
    picture: str = Field(description="Of the last reference, as a data URL.")


class Caller(BaseModel):
    name: str
    role: Role
    tenant: str


class Example(BaseModel):
    name: str
    signer: str
    file: str = Field(description="A PNG, as a data URL.")


class Demo(BaseModel):
    signers: list[str]
    documents: list[Example]


class Signers(BaseModel):
    signers: list[Signer]
    next: str | None = Field(description="Give this as `after` for the next page.")


@dataclass(frozen=True)
class ShownReference(Reference):
    """`picture` is a data URL, if pictures were asked for."""

    picture: str | None = None


class References(BaseModel):
    references: list[ShownReference]


class Log(BaseModel):
    verifications: list[LogEntry]
    next: int | None = Field(description="Give this as `before` for the next page.")


class Events(BaseModel):
    entries: list[LogEntry]
    next: int | None = Field(description="Give this as `before` for the next page.")


class Case(BaseModel):
    id: int = Field(description="The verdict's.")
    expires: datetime
    verification: LogEntry


class CaseWithSignature(Case):
    signature: Any = Field(description="paraph's JSON, or a PNG as a data URL.")
    picture: str = Field(description="The same as a picture, as a data URL.")


class Cases(BaseModel):
    cases: list[Case]
    next: int | None = Field(description="Give this as `after` for the next page.")


class Key(BaseModel):
    name: str
    role: Role
    tenant: str
    created: datetime


class MadeKey(Key):
    secret: str = Field(description="It is shown only this once.")


class Keys(BaseModel):
    keys: list[Key]


class Signing(BaseModel):
    """All that a link shows to the browser that holds it."""

    purpose: Purpose
    document: str | None
    signatures: int = Field(description="How many the signer gives.")
    expires: datetime
    status: Literal["waiting", "done", "expired"]


class OpenSigning(Signing):
    wait: int = Field(description="The seconds until the signer may try, after too many failures.")


class Link(Signing):
    id: str = Field(description="Keep this on your server, to fetch the result by.")
    signer: str
    verdict: Verdict | None = Field(description="Once a verification is done.")


class MadeLink(Link):
    url: str = Field(description="The signing page, for the signer's browser.")
    token: str = Field(description="The secret in `url`, for a page of your own.")


class Problem(BaseModel):
    detail: str
    code: Literal["unsigned"] | None = Field(None, description="Only if nothing is signed.")


def paged(name: str, found: Sequence[Any], limit: int) -> dict[str, Any]:
    """A page, from up to one more than its `limit`."""
    return {name: found[:limit], "next": found[limit - 1].id if found[limit:] else None}
