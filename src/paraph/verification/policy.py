"""Turns a score into an outcome."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

from paraph.errors import ArgumentError
from paraph.verification.verdict import Outcome, Ruling

_RULINGS = {
    ruling.outcome: ruling
    for ruling in (
        Ruling("accepted", "match", "the signature matches the references"),
        Ruling("review", "inconclusive", "the signature is neither a clear match nor a mismatch"),
        Ruling("rejected", "mismatch", "the signature differs too much from the references"),
    )
}
_LENIENT = "the score reaches the chosen threshold, but the signature is no clear match"
_STRICT = "the score is under the chosen threshold"


class Cutoffs(NamedTuple):
    """Scores from `threshold` up are accepted. Of the rest, those under `reject_below` fail."""

    threshold: float
    reject_below: float

    def outcome(self, score: float) -> Outcome:
        if score >= self.threshold:
            return "accepted"
        return "rejected" if score < self.reject_below else "review"


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Where to accept and where to reject. Scores between the two go to review.

    Parameters
    ----------
    threshold
        Accept from this score up, in place of the method's own threshold.
    false_accept_rate
        Or else, accept where about this fraction of skilled forgeries would pass.
    reject_below
        Reject under this score. The method's own threshold is raised to it if need be.
    shape_only
        Ignore movement, so that scans can be checked against pen references.

    Examples
    --------
    >>> Policy(threshold=1, reject_below=-1).threshold
    1.0
    """

    threshold: float | None = None
    false_accept_rate: float | None = None
    reject_below: float | None = None
    shape_only: bool = False

    def __post_init__(self) -> None:
        given = [each for each in (self.threshold, self.false_accept_rate) if each is not None]
        if len(given) > 1 or not all(map(is_finite, given)):
            raise ArgumentError(
                "give one finite number, as either a threshold or a false accept rate"
            )
        if self.reject_below is not None:
            if not is_finite(self.reject_below):
                raise ArgumentError("the score to reject below must be a finite number")
            if self.threshold is not None and self.reject_below > self.threshold:
                raise ArgumentError("the score to reject below must not be above the threshold")
        for name in ("threshold", "false_accept_rate", "reject_below"):
            if (value := getattr(self, name)) is not None:  # the log holds it as JSON
                object.__setattr__(self, name, float(value))

    def cutoffs(self, own: Cutoffs, threshold_for: Callable[[float], float]) -> Cutoffs:
        """A template's `own` cutoffs, with this policy's in their place."""
        threshold = own.threshold if self.threshold is None else self.threshold
        if self.false_accept_rate is not None:
            threshold = threshold_for(self.false_accept_rate)
        if self.reject_below is None:
            return Cutoffs(threshold, min(own.reject_below, threshold))
        return Cutoffs(float(max(threshold, self.reject_below)), self.reject_below)


def policy_of(policy: Policy | None, **keywords: Any) -> Policy:
    """The policy that a public function was given, either whole or as its keywords."""
    spelt_out = Policy(**keywords)
    if policy is None:
        return spelt_out
    if not isinstance(policy, Policy) or spelt_out != Policy():
        raise ArgumentError("give either one paraph.Policy, or its parts as keywords")
    return policy


def decide(score: float, chosen: Cutoffs, own: Cutoffs) -> Ruling:
    """Where the caller's cutoffs overrule the method's, the reason names them as the cause."""
    outcome = chosen.outcome(score)
    if outcome == own.outcome(score):
        return _RULINGS[outcome]
    if outcome == "accepted":
        return Ruling(outcome, "above_threshold", _LENIENT)
    return Ruling(outcome, "below_threshold", _STRICT)


def is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
