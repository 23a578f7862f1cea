"""The answer on one signature."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from paraph.signature.scan import Box

Outcome = Literal["accepted", "review", "rejected"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_ScoredCode = Literal[
    "match",
    "inconclusive",
    "mismatch",
    "above_threshold",
    "below_threshold",
    "low_quality",
    "maybe_unsigned",
    "new_device",
    "other_form",
    "upside_down",
]
Code = Literal[
    _ScoredCode, "copy", "replay", "too_simple", "unsigned", "poor_image", "no_references"
]


class Ruling(NamedTuple):
    """An outcome with its cause, as a stable word and as a sentence."""

    outcome: Outcome
    code: Code
    reason: str


@dataclass(frozen=True)
class Verdict:
    """The result of verifying one signature.

    Attributes
    ----------
    outcome
        "accepted", "rejected", or "review" if paraph cannot tell.
    code
        The reason as one stable word, for programs.
    reason
        The reason in plain words, for people.
    score
        Higher means more genuine. For the default method it is a log10 likelihood ratio.
    threshold
        The lowest score that is accepted.
    channels
        What was compared, such as position, time and pressure.
    page
        For a picture, the page of the signature that was judged.
    box
        For a picture, its left, top, right and bottom in pixels.
    seen_before
        Whether a store had already seen this signature.
    id
        The verdict's entry in the store's log.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
    >>> verdict = template.verify(signer.genuine(0))
    >>> verdict.outcome, verdict.code
    ('rejected', 'copy')
    """

    accepted: bool = field(init=False)
    outcome: Outcome
    code: Code
    reason: str
    score: float
    threshold: float
    channels: tuple[str, ...] = ()
    page: int | None = None
    box: Box | None = None
    seen_before: bool = False
    id: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        vars(self)["accepted"] = self.outcome == "accepted"

    @property
    def judged(self) -> bool:
        """False if a guard gave the outcome, so that the score says nothing."""
        return self.code in get_args(_ScoredCode)
