"""What the store tells about signers and their verifications. Times are in UTC."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal, NamedTuple

from paraph.errors import ArgumentError
from paraph.limits import MAX_NAME_LENGTH
from paraph.signature.scan import Box
from paraph.store.schema import DEFAULT_TENANT
from paraph.verification.verdict import Code, Outcome

# A reference was enrolled; or learned, after it was confirmed by other means or accepted.
Origin = Literal["enrolled", "confirmed", "accepted"]
Event = Literal[
    "verification",
    "decision",
    "enrolment",
    "addition",
    "learning",
    "removal",
    "deletion",
    "key_made",
    "key_revoked",
]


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
    """One event. Later ones have a higher `id`, which for a verification is also the verdict's.

    `key` names the API key that was used. `references` has the ids of the references that were
    compared, added or removed. The fields from `accepted` to `seen_before` are a verification's:
    `model` names what judged it, `policy` has the options given, and `digest` identifies the
    signature. A decision has the `verification` that it is on, and both then have `genuine`.
    """

    id: int
    time: datetime
    event: Event
    signer: str | None
    key: str | None
    document: str | None
    references: tuple[int, ...]
    reason: str
    accepted: bool | None
    outcome: Outcome | None
    code: Code | None
    score: float | None
    threshold: float | None
    model: str | None
    policy: dict[str, float | bool] | None
    digest: str | None
    page: int | None
    box: Box | None
    seen_before: bool
    verification: int | None
    genuine: bool | None


@dataclass(frozen=True)
class Case:
    """A verification that waits for a reviewer. Its signature is kept until it `expires`."""

    verification: LogEntry
    expires: datetime

    @property
    def id(self) -> int:
        return self.verification.id


@dataclass(frozen=True)
class Decision:
    """A reviewer's answer. `not_learned` says why, if learning the signature was refused."""

    verification: int
    genuine: bool
    learned: bool = False
    not_learned: str | None = None


class Caller(NamedTuple):
    """Whose signers a store shows, and the name of the API key that its log gives."""

    tenant: str
    key: str | None = None

    def stored_name(self, signer: str) -> str:
        """An id has no slash, so no two tenants can have the same name."""
        require_id(signer)
        return signer if self.tenant == DEFAULT_TENANT else f"{self.tenant}/{signer}"


def signer_id(stored_name: str) -> str:
    return stored_name.rpartition("/")[2]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def seconds(when: date) -> float:
    """A date counts from its start, and a time without a zone is in UTC."""
    if not isinstance(when, date):
        raise ArgumentError(f"a date or a datetime is needed, not {type(when).__name__}")
    exact = when if isinstance(when, datetime) else datetime.combine(when, time())
    return exact.replace(tzinfo=exact.tzinfo or UTC).timestamp()


def require_id(signer: object, called: str = "a signer's id") -> None:
    """An id must fit in a URL's path and on a line."""
    fits = isinstance(signer, str) and 0 < len(signer) <= MAX_NAME_LENGTH and signer.isprintable()
    if not fits or "/" in str(signer) or signer in (".", "..") or signer != str(signer).strip():
        raise ArgumentError(
            f"{called} must be 1 to {MAX_NAME_LENGTH} printable characters, "
            "with no slash and no space at either end"
        )


def require_document(document: object) -> None:
    fits = isinstance(document, str) and 0 < len(document) <= MAX_NAME_LENGTH
    if document is not None and not (fits and str(document).isprintable()):
        raise ArgumentError(f"a document's id must be 1 to {MAX_NAME_LENGTH} printable characters")
