"""What the learned method asks of a matcher, the only part that knows a pen from a scan."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from paraph._support.arrays import Floats
from paraph.ink.devices import Numbers, Suited
from paraph.methods.learned.model_file import ModelFile
from paraph.verification.explanation import Ink, Signal
from paraph.verification.reference_checks import Likeness


class Evidence(NamedTuple):
    """A value for each of the matcher's terms. More always speaks for a forgery.

    `baseline` has the references' own values, each against the rest, or 0 for a lone one. `case`
    numbers the set of channels that were compared, and so the calibration's table. `caution` is
    what a score for the signer loses where such signatures can prove little, and `drift` what it
    loses as the query lies beyond their own spread. `leniency` is what a score against them loses.
    `plainness` rises as the references have less detail, which helps a forger.
    """

    values: Floats
    baseline: Floats
    case: int
    caution: float = 0.0
    drift: float = 0.0
    leniency: float = 0.0
    plainness: float = 0.0


class Copy(NamedTuple):
    """Stands for the evidence on a query that was made from these references."""

    originals: Numbers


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
    """One signer's references, prepared for matching. `among` numbers those to compare with."""

    @property
    def groups(self) -> Sequence[Numbers]:
        """Those of each kind of device, the most first."""

    @property
    def consistency(self) -> float | None:
        """The share of signers in training whose references differed more, if that is known."""

    def sample(self, group: Numbers) -> Numbers:
        """Those of a group that are compared. The rest only serve to recognise copies."""

    def suited(self, query: Any) -> Suited: ...

    def may_be_flipped(self, query: Any, among: Numbers) -> bool:
        """A quick sign that a pen signature might fit better with its y axis the other way."""

    def cases(self, among: Numbers) -> Sequence[int]:
        """The case of a query with all their channels, then any others that are as likely."""

    def remoteness(self, among: Numbers) -> Floats:
        """The logarithm of how far each of several lies from the rest."""

    def own_evidence(self, number: int, among: Numbers) -> Evidence:
        """On one of the references, as if it were a query."""

    def rough_evidence(self, place: int, among: Numbers) -> Evidence | None:
        """A quick estimate of that for `among[place]`, if the matcher has one."""

    def channels(self, query: Any, among: Numbers) -> tuple[str, ...]: ...

    def evidence(self, query: Any, among: Numbers) -> Evidence | Copy:
        """A query may be a copy of any reference, in the terms that are compared."""

    def details(self, query: Any, among: Numbers) -> Details: ...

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
