"""Why a signature got its score. Places are complex numbers, with y up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.methods.scoring import Scorer
from paraph.methods.verdict import Verdict

_Floats = NDArray[np.float64]

# The verbal scale of forensic reports, by the log10 likelihood ratio at which each step starts.
_SUPPORT = ((3, "strong"), (2, "moderately strong"), (1, "moderate"), (0.3, "weak"))


class Ink(NamedTuple):
    """`joined` tells for each place whether a line leads on to the next; in a scan it is None.

    `departure` is how far each lies from the other side, where 1 is the signer's own variation.
    """

    places: NDArray[np.complex128]
    joined: NDArray[np.bool_] | None
    departure: _Floats | None


class Signal(NamedTuple):
    """The query's `values` over time, between the references' at the matching moments."""

    seconds: _Floats
    values: _Floats
    low: _Floats
    high: _Floats


@dataclass(frozen=True)
class Explanation:
    """`start` and the `contributions` add up to the score.

    `start` is what a signing scores that differs as the references do from each other, or, with
    one reference, that hardly differs. `nearest` is the index of the reference that is drawn.
    A signature that was rejected without being matched has only its verdict.
    """

    verdict: Verdict
    start: float = 0.0
    contributions: Mapping[str, float] = field(default_factory=dict)
    nearest: int | None = None
    # These are biometric data, and a repr ends up in logs.
    query: Ink | None = field(default=None, repr=False)
    reference: Ink | None = field(default=None, repr=False)
    signals: Mapping[str, Signal] = field(default_factory=dict, repr=False)

    @property
    def summary(self) -> str:
        """The score in plain words."""
        if not self.contributions:
            return f"The score says nothing here: {self.verdict.reason}."
        score = self.verdict.score
        support = next((word for least, word in _SUPPORT if abs(score) >= least), None)
        if support is None:
            return (
                "A signature like this is about as likely from the signer as from a skilled forger."
            )
        likelier, other = ("the signer", "a skilled forger")[:: 1 if score > 0 else -1]
        return (
            f"A signature like this is about {float(f'{10 ** abs(score):.2g}'):,g} times as likely "
            f"from {likelier} as from {other}. That is {support} support for "
            f"{'its being genuine' if score > 0 else 'a forgery'}."
        )


def contributions(
    scorer: Scorer, evidence: _Floats, usual: _Floats, aspects: Sequence[str | None]
) -> tuple[float, dict[str, float]]:
    """The start, and what each term's aspect adds. Terms with no aspect go into the start."""
    raw = float(evidence @ scorer.weights + scorer.bias)
    # The bound shrinks every part alike.
    shrink = float(scorer.score(evidence[None])[0]) / raw if raw else 1.0
    added: dict[str, float] = {}
    for aspect, part in zip(aspects, (evidence - usual) * scorer.weights * shrink, strict=True):
        if aspect is not None:
            added[aspect] = added.get(aspect, 0.0) + float(part)
    return raw * shrink - sum(added.values()), added
