"""Scored trials: the border between matching and measuring."""

from typing import NamedTuple

from paraph.evaluation.protocols import Kind
from paraph.verification.verdict import Code, Outcome, Verdict


class Trial(NamedTuple):
    """One signature offered as `writer`'s, in one draw of their references. Draws count from 1."""

    draw: int
    writer: str
    kind: Kind
    signature: str
    score: float
    threshold: float
    accepted: bool
    outcome: Outcome
    code: Code

    @staticmethod
    def of(verdict: Verdict, draw: int, writer: str, kind: Kind, signature: str) -> "Trial":
        v = verdict
        return Trial(
            draw, writer, kind, signature, v.score, v.threshold, v.accepted, v.outcome, v.code
        )
