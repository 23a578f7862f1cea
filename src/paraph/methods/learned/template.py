"""One signer under the learned method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from paraph import scans
from paraph.methods.learned.calibration import Calibration, Scorer
from paraph.methods.learned.matcher import Evidence, Matcher
from paraph.signature import Scan, Signature
from paraph.verification import Explanation, Template, Verdict
from paraph.verification.documents import Candidate, candidates, faint_candidates, pooled
from paraph.verification.guards import COPY, LOW_QUALITY
from paraph.verification.reference_checks import NO_SHAPE, Checkable, Likeness
from paraph.verification.template import Assessment, Judgement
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

    def _judge(self, queries: Sequence[Signature]) -> list[Judgement]:
        return list(map(self._judge_document, queries))

    def _judge_document(self, query: Signature) -> Judgement:
        """Tries each signature in it, and names the likeliest."""
        self._require_kind(query)
        tried = candidates(query)
        judgement = self._likeliest(query, tried)
        if not judgement.verdict.accepted and (faint := faint_candidates(query)):
            second = self._likeliest(query, tried + faint)
            is_better = second.verdict.score > judgement.verdict.score
            if is_better and second.verdict.score >= self.reject_below:
                return second
        return judgement

    def _likeliest(self, query: Signature, tried: Sequence[Candidate]) -> Judgement:
        verdicts = [each.verdict for each in super()._judge([each.signature for each in tried])]
        if not isinstance(query, Scan):
            return Judgement(verdicts[0], query)
        best = max(range(len(tried)), key=lambda n: (verdicts[n].judged, verdicts[n].score))
        verdict = verdicts[best]
        if verdict.judged and len(scores := [each.score for each in verdicts if each.judged]) > 1:
            verdict = self._decide(Assessment(pooled(scores), verdict.channels))
        if not verdict.accepted:
            best, verdict = _overruled(tried, verdicts, best, verdict)
        signature, page, box = tried[best]
        return Judgement(replace(verdict, page=page, box=box), signature)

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
        if pooling := verdict.score - self._scorer(evidence).score(evidence.values):
            parts["other signatures"] = pooling
        return Explanation(verdict, start, parts, nearest, query, reference, signals)

    def _scorer(self, evidence: Evidence) -> Scorer:
        if evidence.case not in self._scorers:
            self._scorers[evidence.case] = self._calibration.scorer(
                self._references.cases[0], evidence.case, self._count, evidence.baseline
            )
        return self._scorers[evidence.case]


def _overruled(
    tried: Sequence[Candidate], verdicts: Sequence[Verdict], best: int, verdict: Verdict
) -> tuple[int, Verdict]:
    """A copy anywhere rejects the document. A picture that is too poor to tell must not."""
    codes = [each.code for each in verdicts]
    if "copy" in codes:
        return codes.index("copy"), verdicts[codes.index("copy")]
    if verdict.outcome == "rejected" and verdict.judged:
        signature = tried[best].signature
        if isinstance(signature, Scan) and scans.flaws.is_degraded(signature):
            return best, replace(verdict, **LOW_QUALITY._asdict())
    return best, verdict
