"""What every method meets, so that the library, the commands and the evaluation treat all alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.errors import ArgumentError, SignatureError, option
from paraph.formats.arrays import as_signature, signature_list
from paraph.ink.triviality import flaw_of, triviality
from paraph.methods.explanation import Explanation
from paraph.methods.verdict import Verdict
from paraph.signature import Scan, Signature


class Template(ABC):
    """One signer, as a method sees them. A method supplies `threshold` and `match`."""

    threshold: float
    # What a signature scores that is not judged. It is finite, so that JSON can hold it.
    lowest_score: float = -1e9
    # A picture is easier to come by than a movement, so it cannot stand in for one.
    takes_scans: bool = False

    @abstractmethod
    def match(self, signatures: Sequence[Any]) -> ArrayLike:
        """One score for each signature. There is at least one, and none has an `objection`."""

    def channels(self, signature: Any) -> tuple[str, ...]:
        """What `match` compares of this signature."""
        return ()

    def objection(self, signature: Any) -> str | None:
        """Why the signature is rejected without being matched, if it is."""
        mark = triviality(signature)
        return flaw_of(signature) or (mark and f"{mark} is too simple to be a signature")

    def threshold_for(self, false_accept_rate: float) -> float:
        """The threshold that about this fraction of skilled forgeries reach."""
        raise ArgumentError("only the method `default` can aim at a false accept rate")

    def scores(self, signatures: Iterable[Signature]) -> NDArray[np.float64]:
        """One score for each signature; higher means more genuine."""
        queries = signature_list(signatures, "signatures")
        for query in queries:
            self._require_kind(query)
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

    def verify(self, signature: Signature) -> Verdict:
        """Judge whether the signer wrote this signature."""
        signature = as_signature(signature, "the query")
        self._require_kind(signature)
        if flaw := flaw_of(signature):
            raise SignatureError(flaw, source=signature.source)
        score = float(self.scores([signature])[0])
        accepted = bool(self.accepts(score))
        reason = "the signature matches the references"
        if not accepted:
            differs = "the signature differs too much from the references"
            reason = self.objection(signature) or differs
        return Verdict(accepted, score, float(self.threshold), reason, self.channels(signature))

    def explain(self, signature: Signature) -> Explanation:
        """The verdict, with what led to it. Only the default method can tell."""
        signature = as_signature(signature, "the query")
        verdict = self.verify(signature)
        return (
            Explanation(verdict) if self.objection(signature) else self._explain(signature, verdict)
        )

    def _explain(self, signature: Any, verdict: Verdict) -> Explanation:
        raise ArgumentError("only the method `default` can explain its score")

    def _require_kind(self, signature: Signature) -> None:
        if isinstance(signature, Scan) and not self.takes_scans:
            raise ArgumentError(
                "a scan is refused against pen references, as a picture is easier to come by than "
                f"a movement; to compare shape alone, give {option('shape_only')}",
                source=signature.source,
            )


class Method(Protocol):
    """A way of verifying signatures.

    It may also have `fitted_on`, the names of the corpora that shaped its weights or settings,
    `calibrated`, true if its scores are log10 likelihood ratios, and `pen_only`.
    """

    @property
    def name(self) -> str: ...

    def enroll(
        self,
        references: Sequence[Any],
        *,
        forgeries: Sequence[Any],
        others: Sequence[Any],
    ) -> Template:
        """Build a template, or raise `EnrolmentError`."""
