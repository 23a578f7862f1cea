"""Why a signature got its score. Places are complex numbers, with y up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from paraph._support.arrays import Floats, Mask, Points
from paraph.signature import Signature
from paraph.verification.verdict import Verdict

# The verbal scale of forensic reports, by the log10 likelihood ratio at which each step starts.
_SUPPORT = ((3, "strong"), (2, "moderately strong"), (1, "moderate"), (0.3, "weak"))


class Ink(NamedTuple):
    """`joined` tells for each place whether a line leads on to the next; in a scan it is None.

    `departure` is how far each lies from the other side, where 1 is the signer's own variation.
    """

    places: Points
    joined: Mask | None
    departure: Floats | None


class Signal(NamedTuple):
    """The query's `values` over time, between the references' at the matching moments."""

    seconds: Floats
    values: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Explanation:
    """`start` and the `contributions` add up to the score.

    `start` is the score of a signature that differs from the references as much as they do from
    each other or, with one reference, that hardly differs. `nearest` is the index of the reference
    that is drawn. A signature that was not judged has no contributions.

    `signature` is the query as it was given, and `references` are all of the signer's. `set_aside`
    has the indices of those that fit the rest badly, and `copied` of those that the query is a copy
    of. `model` names what judged it.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
    >>> why = template.explain(signer.forgery(0))
    >>> why.contributions["rhythm"] < 0
    True
    """

    verdict: Verdict
    start: float = 0.0
    contributions: Mapping[str, float] = field(default_factory=dict)
    nearest: int | None = None
    # These are biometric data, and a repr ends up in logs.
    query: Ink | None = field(default=None, repr=False)
    reference: Ink | None = field(default=None, repr=False)
    signals: Mapping[str, Signal] = field(default_factory=dict, repr=False)
    signature: Signature | None = field(default=None, repr=False)
    references: Sequence[Signature] = field(default=(), repr=False)
    set_aside: tuple[int, ...] = ()
    copied: tuple[int, ...] = ()
    model: str | None = None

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
