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
    """Whether a signature is accepted, is rejected, or needs a second try or a person's review.

    `code` is a stable word for the `reason`. `channels` names what was compared, if the method
    tells. For a picture, `page` and `box` say where the signature lies that was judged.
    `seen_before` is true if a store knew the signature already, and `id` is the verdict's entry in
    the store's log.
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
