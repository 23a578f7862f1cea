"""What the learned method asks of a matcher, the only part that knows a pen from a scan."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from paraph._support.arrays import Floats
from paraph.methods.learned.model_file import ModelFile
from paraph.verification.explanation import Ink, Signal
from paraph.verification.reference_checks import Likeness


class Evidence(NamedTuple):
    """A value for each of the matcher's terms. More always speaks for a forgery.

    `baseline` has the references' own values, each against the rest, or 0 for a lone one. `case`
    numbers the set of channels that were compared, and so the calibration's table.
    """

    values: Floats
    baseline: Floats
    case: int


class Details(NamedTuple):
    """What an explanation shows besides the score.

    `aspects` has the heading of each term, or None for one that does not measure the query.
    `typical` has the values of a signature that differs as the references do from each other.
    """

    aspects: Sequence[str | None]
    typical: Floats
    nearest: int
    query: Ink
    reference: Ink
    signals: Mapping[str, Signal]


class References(Protocol):
    """One signer's references, prepared for matching."""

    @property
    def cases(self) -> Sequence[int]:
        """The case of a query with all their channels, then any others that are as likely."""

    @property
    def consistency(self) -> float | None:
        """The share of signers in training whose references differed more, if that is known."""

    def channels(self, query: Any) -> tuple[str, ...]: ...

    def evidence(self, query: Any) -> Evidence | None:
        """None if the query is a copy of a reference, in the terms that are compared."""

    def details(self, query: Any) -> Details: ...

    def likeness(self) -> Likeness: ...


class Matcher(Protocol):
    """The learned layers and the constants that turn signatures into evidence."""

    @property
    def compares_shapes(self) -> bool: ...

    @property
    def terms(self) -> Sequence[str]: ...

    @property
    def case_count(self) -> int: ...

    @classmethod
    def read(cls, file: ModelFile) -> Self: ...

    def arrays(self) -> dict[str, Any]:
        """All that `read` needs, by name."""

    def can_read(self, signature: Any) -> bool:
        """Whether there is enough to compare in a signature that is no trivial mark."""

    def prepare(self, references: Sequence[Any]) -> References: ...
