"""What requests ask, as OpenAPI shows it."""

from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Header, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from paraph.formats.hints import Hints
from paraph.limits import MAX_NAME_LENGTH
from paraph.store.api_keys import Role
from paraph.store.links import MOST_SECONDS, MOST_SIGNATURES, Purpose
from paraph.store.records import Event
from paraph.verification import Policy
from paraph.verification.verdict import Outcome

_DOCUMENT = "Your own id for what was signed, which goes into the log."
_Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


SignerId = Annotated[str, Path(max_length=MAX_NAME_LENGTH, examples=["ann"])]
Serial = Annotated[int, Path(ge=0, lt=2**53, examples=[1])]
Limit = Annotated[int, Query(ge=1, le=1000)]
Cursor = Annotated[int | None, Query(ge=0, lt=2**53)]
IdempotencyKey = Annotated[
    str | None,
    Header(max_length=255, description="A retry with the same key gets the first answer."),
]


class Options(BaseModel):
    # A misspelt option would otherwise be ignored without a word.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Reading(Options):
    """How to read the signatures, where their content cannot tell."""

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
    previews: bool = Field(False, description="Add a picture of the first 20 signed pages.")
    min_confidence: float | None = Field(None, ge=0, le=1, description="Lower finds more.")


class Enrolling(Referencing):
    replace: bool = Field(False, description="Replace the references of an existing signer.")


class Deciding(Options):
    threshold: float | None = Field(None, description="Accept from this score up.")
    false_accept_rate: float | None = Field(None, description="The share of forgeries to let pass.")
    reject_below: float | None = Field(None, description="Reject under this; above it, review.")
    shape_only: bool | None = Field(
        None, description="Lets a scan be checked against pen references."
    )

    @property
    def policy(self) -> Policy:
        given = {each.name: getattr(self, each.name) for each in fields(Policy)}
        return Policy(**{name: value for name, value in given.items() if value is not None})


class Judging(Deciding, Reading):
    explain: bool = Field(False, description="Add an explanation, which shows a reference.")


class Verifying(Judging):
    guarded: bool = Field(
        True, description="False, for an archive, has no lockout or replay guard."
    )
    document: _Text | None = Field(None, description=_DOCUMENT)


class Comparing(Judging, Referencing):
    pass


class Unlearning(Options):
    since: datetime | None = Field(
        None, description="In UTC unless it has a zone. By default, all."
    )


class LogFilter(Options):
    signer: _Text | None = None
    event: Event | None = None
    outcome: Outcome | None = None
    document: _Text | None = None
    key: _Text | None = Field(None, description="The name of an API key.")
    since: datetime | None = Field(None, description="In UTC unless it has a zone.")
    until: datetime | None = None

    @property
    def wanted(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LogFilter.model_fields}


class LogPage(LogFilter):
    before: int | None = Field(None, ge=0, lt=2**53)
    limit: int = Field(100, ge=1, le=1000)


class LogExport(LogFilter):
    format: Literal["csv", "jsonl"] = "jsonl"


class NewDecision(Options):
    model_config = ConfigDict(strict=True, json_schema_extra={"examples": [{"genuine": True}]})

    genuine: bool
    learn: bool | None = Field(None, description="Add a genuine signature to the references.")


class NewKey(Options):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "shop", "role": "verify"}]})

    name: _Text
    role: Role


class NewLink(Deciding):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"signer": "ann", "purpose": "verify"}]}
    )

    signer: _Text
    purpose: Purpose
    document: _Text | None = Field(None, description=_DOCUMENT)
    seconds: int | None = Field(None, ge=1, le=MOST_SECONDS, description="By default, 900.")
    signatures: int | None = Field(
        None, ge=1, le=MOST_SIGNATURES, description="To enrol; by default, 5."
    )
    replace: bool | None = Field(
        None, description="Let it replace an existing signer's references."
    )
