"""What the store tells about signers and their verifications. Times are in UTC."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

from paraph.errors import ArgumentError
from paraph.limits import MAX_NAME_LENGTH
from paraph.signature.scan import Box
from paraph.verification.verdict import Code, Outcome

# A reference was enrolled; or learned, after it was confirmed by other means or accepted.
Origin = Literal["enrolled", "confirmed", "accepted"]


@dataclass(frozen=True)
class Signer:
    """`kind` is "pen", "scan" or "mixed", and `references` their number."""

    id: str
    kind: str
    references: int
    created: datetime
    updated: datetime


@dataclass(frozen=True)
class Reference:
    """One of a signer's references. If `doubtful`, it fits the rest badly and is set aside."""

    id: int
    added: datetime
    origin: Origin
    kind: str
    device: str | None
    doubtful: bool


@dataclass(frozen=True)
class LogEntry:
    """One verification. Later ones have a higher `id`, and `model` names what judged it."""

    id: int
    time: datetime
    accepted: bool
    outcome: Outcome
    code: Code
    score: float
    threshold: float
    reason: str
    model: str
    page: int | None = None
    box: Box | None = None
    seen_before: bool = False


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def seconds(when: date) -> float:
    """A date counts from its start, and a time without a zone is in UTC."""
    if not isinstance(when, date):
        raise ArgumentError(f"a date or a datetime is needed, not {type(when).__name__}")
    exact = when if isinstance(when, datetime) else datetime.combine(when, time())
    return exact.replace(tzinfo=exact.tzinfo or UTC).timestamp()


def require_id(signer: object) -> None:
    """An id must fit in a URL's path and on a line."""
    fits = isinstance(signer, str) and 0 < len(signer) <= MAX_NAME_LENGTH and signer.isprintable()
    if not fits or "/" in str(signer) or signer in (".", "..") or signer != str(signer).strip():
        raise ArgumentError(
            f"a signer's id must be 1 to {MAX_NAME_LENGTH} printable characters, "
            "with no slash and no space at either end"
        )
