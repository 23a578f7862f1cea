"""What requests ask and what replies hold, as OpenAPI shows them."""

from dataclasses import fields
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from paraph.formats.hints import Hints
from paraph.limits import MAX_NAME_LENGTH
from paraph.reports.explanation import explanation_fragment
from paraph.signature.scan import Box
from paraph.store import LogEntry, Reference, Signer
from paraph.verification import Policy
from paraph.verification.explanation import Explanation
from paraph.verification.verdict import Code, Outcome

_BOX = "Left, top, right and bottom, in pixels of the upright page."
_Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


class Reading(BaseModel):
    """How to read the signatures, where their content cannot tell."""

    # A misspelt option would otherwise be ignored without a word.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    device: _Text | None = Field(None, description="What captured the signatures.")
    columns: _Text | None = Field(None, description="For a table with no header, such as x,y,t.")
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    flip_y: bool = False
    crop: str | None = Field(
        None,
        pattern=r"^([0-9]{0,6}\.?[0-9]{1,9},){3}[0-9]{0,6}\.?[0-9]{1,9}$",
        description="An image's left,top,right,bottom, in pixels or as fractions.",
    )
    page: int | None = Field(None, ge=1, le=10**6, description="Of a PDF or a TIFF.")

    @property
    def hints(self) -> Hints:
        crop = None if self.crop is None else [float(side) for side in self.crop.split(",")]
        return Hints(self.device, self.columns, self.time_unit, self.flip_y, crop, self.page)


class Referencing(Reading):
    all_signatures: bool = Field(False, description="Take every signature in each reference.")


class Finding(Reading):
    min_confidence: float | None = Field(None, ge=0, le=1, description="Lower finds more.")


class Enrolling(Referencing):
    replace: bool = Field(False, description="Replace the references of an existing signer.")


class Judging(Reading):
    threshold: float | None = Field(None, description="Accept from this score up.")
    false_accept_rate: float | None = Field(None, description="The share of forgeries to let pass.")
    reject_below: float | None = Field(None, description="Reject under this; above it, review.")
    shape_only: bool = Field(False, description="Lets a scan be checked against pen references.")
    explain: bool = Field(False, description="Add an explanation, which shows a reference.")

    @property
    def policy(self) -> Policy:
        return Policy(**{each.name: getattr(self, each.name) for each in fields(Policy)})


class Comparing(Judging, Referencing):
    pass


class Unlearning(BaseModel):
    model_config = ConfigDict(extra="forbid")

    since: datetime | None = Field(
        None, description="In UTC unless it has a zone. By default, all."
    )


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
    signature: str = Field(description="Its handwriting alone, as a PNG in a data URL.")


class Findings(BaseModel):
    signatures: list[Found]


class Signers(BaseModel):
    signers: list[Signer]
    next: str | None = Field(description="Give this as `after` for the next page.")


class References(BaseModel):
    references: list[Reference]


class Log(BaseModel):
    verifications: list[LogEntry]
    next: int | None = Field(description="Give this as `before` for the next page.")


class Problem(BaseModel):
    detail: str
    code: Literal["unsigned"] | None = Field(None, description="Only if nothing is signed.")
