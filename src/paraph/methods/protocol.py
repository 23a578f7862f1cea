"""What every method meets, so that the library, the commands and the evaluation treat all alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.errors import ArgumentError
from paraph.ink.triviality import triviality
from paraph.signature import Trajectory, require_signature, signature_list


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


class Template(ABC):
    """One signer, as a method sees them. A method supplies `threshold` and `match`."""

    threshold: float
    # What a signature scores that is not judged. It is finite, so that JSON can hold it.
    lowest_score: float = -1e9

    @abstractmethod
    def match(self, signatures: Sequence[Trajectory]) -> ArrayLike:
        """One score for each signature. There is at least one, and none has an `objection`."""

    def channels(self, signature: Trajectory) -> tuple[str, ...]:
        """What `match` compares of this signature."""
        return ()

    def objection(self, signature: Trajectory) -> str | None:
        """Why the signature is rejected without being matched, if it is."""
        mark = triviality(signature)
        return mark and f"{mark} is too simple to be a signature"

    def threshold_for(self, false_accept_rate: float) -> float:
        """The threshold that about this fraction of skilled forgeries reach."""
        raise ArgumentError("only the method `default` can aim at a false accept rate")

    def scores(self, signatures: Iterable[Trajectory]) -> NDArray[np.float64]:
        """One score for each signature; higher means more genuine."""
        queries = signature_list(signatures, "signatures")
        judged = [index for index, query in enumerate(queries) if not self.objection(query)]
        scores = np.full(len(queries), self.lowest_score, np.float64)
        if judged:
            matched = np.asarray(self.match([queries[index] for index in judged]), np.float64)
            if matched.shape != (len(judged),) or not (matched < np.inf).all():
                raise ArgumentError(
                    f"{type(self).__name__}.match must give one number for each signature, "
                    "and neither NaN nor infinity"
                )
            scores[judged] = np.maximum(matched, self.lowest_score)
        return scores

    def accepts(self, scores: ArrayLike) -> NDArray[np.bool_]:
        """The decision for each of these scores. `lowest_score` fails at any threshold."""
        values = np.asarray(scores)
        return (values >= self.threshold) & (values > self.lowest_score)

    def verify(self, signature: Trajectory) -> Verdict:
        """Judge whether the signer wrote this signature."""
        require_signature(signature, "the query")
        score = float(self.scores([signature])[0])
        accepted = bool(self.accepts(score))
        reason = "the signature matches the references"
        if not accepted:
            differs = "the signature differs too much from the references"
            reason = self.objection(signature) or differs
        return Verdict(accepted, score, float(self.threshold), reason, self.channels(signature))


class Method(Protocol):
    """A way of verifying signatures.

    It may also have `fitted_on`, the names of the corpora that shaped its weights or settings,
    and `calibrated`, true if its scores are log10 likelihood ratios.
    """

    @property
    def name(self) -> str: ...

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> Template:
        """Build a template, or raise `EnrolmentError`."""
