"""The answer on one signature."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """A signature is accepted if its score reaches the threshold. `reason` says so in words.

    `channels` names what was compared, if the method tells.
    """

    accepted: bool
    score: float
    threshold: float
    reason: str
    channels: tuple[str, ...] = ()
