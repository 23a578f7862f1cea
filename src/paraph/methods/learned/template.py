"""One signer under the learned method."""

from collections.abc import Sequence
from typing import Any

from paraph.methods.learned.calibration import Calibration, Scorer
from paraph.methods.learned.matcher import Evidence, Matcher
from paraph.verification import Explanation, Template, Verdict
from paraph.verification.guards import COPY
from paraph.verification.reference_checks import NO_SHAPE, Checkable, Likeness
from paraph.verification.template import Assessment
from paraph.verification.verdict import Ruling

_UNREADABLE = Ruling("rejected", "too_simple", NO_SHAPE)


class LearnedTemplate(Template, Checkable):
    """The score is the log10 likelihood ratio of the signer against a skilled forger."""

    def __init__(self, matcher: Matcher, calibration: Calibration, references: Sequence[Any]):
        self._matcher, self._calibration, self._count = matcher, calibration, len(references)
        self._references = matcher.prepare(references)
        self._scorers: dict[int, Scorer] = {}
        self.threshold, self.reject_below = calibration.threshold, calibration.reject_below
        self.lowest_score = -calibration.bound

    @property
    def consistency(self) -> float | None:
        """The share of signers in training whose references differed more than these do."""
        return self._references.consistency

    @property
    def compares_shapes(self) -> bool:
        return self._matcher.compares_shapes

    def match(self, signatures: Sequence[Any]) -> list[float]:
        return [self._decide(each).score for each in self._assess(signatures)]

    def channels(self, signature: Any) -> tuple[str, ...]:
        return self._references.channels(signature)

    def threshold_for(self, false_accept_rate: float) -> float:
        return max(
            self._calibration.threshold_for(case, self._count, false_accept_rate)
            for case in self._references.cases
        )

    def likeness(self) -> Likeness:
        return self._references.likeness()

    def _assess(self, signatures: Sequence[Any]) -> list[Assessment]:
        return list(map(self._assess_one, signatures))

    def _assess_one(self, query: Any) -> Assessment:
        if not self._matcher.can_read(query):
            return Assessment(_UNREADABLE)
        evidence = self._references.evidence(query)
        finding = COPY if evidence is None else self._scorer(evidence).score(evidence.values)
        return Assessment(finding, self.channels(query))

    def _explain(self, signature: Any, verdict: Verdict) -> Explanation:
        evidence = self._references.evidence(signature)
        assert evidence is not None
        aspects, typical, nearest, query, reference, signals = self._references.details(signature)
        start, parts = self._scorer(evidence).contributions(evidence.values, typical, aspects)
        return Explanation(verdict, start, parts, nearest, query, reference, signals)

    def _scorer(self, evidence: Evidence) -> Scorer:
        if evidence.case not in self._scorers:
            self._scorers[evidence.case] = self._calibration.scorer(
                self._references.cases[0], evidence.case, self._count, evidence.baseline
            )
        return self._scorers[evidence.case]
