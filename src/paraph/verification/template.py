"""What every method meets, so that the library, the commands and the evaluation treat all alike."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats
from paraph.errors import ArgumentError, NoSignatureError, SignatureError
from paraph.signature import Scan, Signature
from paraph.verification.explanation import Explanation
from paraph.verification.guards import objection
from paraph.verification.inputs import as_signature, signature_list
from paraph.verification.policy import Cutoffs, Policy, decide
from paraph.verification.verdict import Ruling, Verdict


class Assessment(NamedTuple):
    """What matching found, before a policy decides: a score, or a guard's ruling in its place."""

    finding: float | Ruling
    channels: tuple[str, ...] = ()


class Judgement(NamedTuple):
    verdict: Verdict
    signature: Signature


_ERRORS = {"unsigned": NoSignatureError, "poor_image": SignatureError}


class Template(ABC):
    """What a method builds from one signer's references. `enroll` makes one.

    A method of your own subclasses it, and supplies `threshold` and `match`.
    """

    threshold: float
    # Scores from here up to the threshold go to review. By default none do.
    reject_below: float = math.inf
    # What a signature scores that is not judged. It is finite, so that JSON can hold it.
    lowest_score: float = -1e9
    # A picture is easier to come by than a movement, so it cannot stand in for one.
    takes_scans: bool = False
    _own_cutoffs: Cutoffs | None = None
    _origin: tuple[Sequence[Signature], str | None] = (), None

    @abstractmethod
    def match(self, signatures: Sequence[Any]) -> ArrayLike:
        """One score for each signature. There is at least one, and none is a trivial mark."""

    def channels(self, signature: Any) -> tuple[str, ...]:
        """Name the channels of this signature that `match` compares."""
        return ()

    def threshold_for(self, false_accept_rate: float) -> float:
        """The threshold that about this fraction of skilled forgeries reach."""
        raise ArgumentError("only the method `default` can aim at a false accept rate")

    def verify(self, signature: Signature) -> Verdict:
        """Judge whether the signer wrote this signature, or one of those in this document.

        Parameters
        ----------
        signature
            A pen signature, a picture or a document.

        Returns
        -------
        Verdict
            The outcome, with its reason and score.

        Raises
        ------
        NoSignatureError
            If a picture holds no signature.
        SignatureError
            If a picture is too coarse to judge.

        Examples
        --------
        >>> import paraph
        >>> signer = paraph.SyntheticSigner(seed=1)
        >>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
        >>> template.verify(signer.genuine(5)).outcome
        'accepted'
        """
        return self.judge(signature).verdict

    def judge(self, signature: Signature) -> Judgement:
        """Give the verdict, together with the signature in the query that it is about."""
        signature = as_signature(signature, "the query")
        (judgement,) = self._judge([signature])
        if error := _ERRORS.get(judgement.verdict.code):
            raise error(judgement.verdict.reason, source=signature.source)
        return judgement

    def verdicts(self, signatures: Iterable[Signature]) -> list[Verdict]:
        """Give a verdict for each signature. A picture that cannot be judged gets one too."""
        return [each.verdict for each in self._judge(signature_list(signatures, "signatures"))]

    def scores(self, signatures: Iterable[Signature]) -> Floats:
        """One score for each signature; higher means more genuine."""
        return np.array([verdict.score for verdict in self.verdicts(signatures)], np.float64)

    def explain(self, signature: Signature) -> Explanation:
        """Verify a signature, and say what led to its score. Only the default method can.

        Parameters
        ----------
        signature
            A pen signature, a picture or a document.

        Returns
        -------
        Explanation
            The verdict, and what each aspect of the signature added to its score.

        Examples
        --------
        >>> import paraph
        >>> signer = paraph.SyntheticSigner(seed=1)
        >>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
        >>> template.explain(signer.forgery(0)).verdict.accepted
        False
        """
        verdict, judged = self.judge(signature)
        why = self._explain(judged, verdict) if verdict.judged else Explanation(verdict)
        references, model = self._origin

        def numbers(some: Sequence[Signature]) -> tuple[int, ...]:
            return tuple(number for number, each in enumerate(references) if each in some)

        return replace(
            why,
            signature=signature,
            references=references,
            set_aside=numbers(self.doubtful),
            copied=numbers(self._originals_of(judged) if verdict.code == "copy" else ()),
            model=model,
        )

    def made_from(self, references: Sequence[Signature], model: str) -> Self:
        """Note what explanations name as this template's references and model."""
        self._origin = references, model
        return self

    def under(self, policy: Policy, *, takes_scans: bool = False) -> Self:
        """A template that shares this one's references, and decides by the policy."""
        own, changed = self._own_cutoffs or self._cutoffs, copy.copy(self)
        changed._own_cutoffs, changed.takes_scans = own, takes_scans or self.takes_scans
        threshold, changed.reject_below = policy.cutoffs(own, self.threshold_for)
        if threshold != self.threshold:  # a subclass may have it as a property
            changed.threshold = threshold
        return changed

    @property
    def doubtful(self) -> list[Signature]:
        """The references that fit the rest so badly that they are set aside."""
        return []

    @property
    def compares_shapes(self) -> bool:
        """Whether a pen signature counts only as the picture that it leaves."""
        return self.takes_scans

    @property
    def _cutoffs(self) -> Cutoffs:
        return Cutoffs(float(self.threshold), self.reject_below)

    def _judge(self, queries: Sequence[Signature]) -> list[Judgement]:
        for query in queries:
            self._require_kind(query)
        stopped = list(map(objection, queries))
        fit = [query for query, ruling in zip(queries, stopped, strict=True) if not ruling]
        assessed = iter(self._assess(fit) if fit else ())
        verdicts = [self._decide(Assessment(each) if each else next(assessed)) for each in stopped]
        return list(map(Judgement, verdicts, queries))

    def _assess(self, signatures: Sequence[Any]) -> list[Assessment]:
        scores = np.asarray(self.match(signatures), np.float64)
        if scores.shape != (len(signatures),) or not (scores < np.inf).all():
            raise ArgumentError(
                f"{type(self).__name__}.match must give one number for each signature, "
                "and neither NaN nor infinity"
            )
        floored = np.maximum(scores, self.lowest_score).tolist()
        return list(map(Assessment, floored, map(self.channels, signatures)))

    def _decide(self, assessment: Assessment) -> Verdict:
        (finding, channels), cutoffs = assessment, self._cutoffs
        if isinstance(finding, Ruling):
            return Verdict(*finding, float(self.lowest_score), cutoffs.threshold, channels)
        ruling = decide(finding, cutoffs, self._own_cutoffs or cutoffs)
        return Verdict(*ruling, finding, cutoffs.threshold, channels)

    def _explain(self, signature: Any, verdict: Verdict) -> Explanation:
        raise ArgumentError("only the method `default` can explain its score")

    def _originals_of(self, copy: Any) -> list[Signature]:
        """The references that a signature is a copy of."""
        return []

    def _require_kind(self, signature: Signature) -> None:
        if isinstance(signature, Scan) and not self.takes_scans:
            raise ArgumentError(
                "a scan is refused against pen references, as a picture is easier to come by than "
                "a movement; to compare shape alone, give `shape_only`",
                source=signature.source,
            )


class Method(Protocol):
    """A way of verifying signatures.

    It may also have `fitted_on`, the names of the corpora that shaped its weights or settings,
    `calibrated`, true if its scores are log10 likelihood ratios, `pen_only`, and `version`, which
    tells its weights and settings from any others.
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
