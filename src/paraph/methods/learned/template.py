"""One signer under the learned method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from paraph import scans
from paraph.ink.devices import Numbers
from paraph.methods.learned.calibration import Calibration, Scorer
from paraph.methods.learned.doubts import doubtful
from paraph.methods.learned.matcher import Copy, Evidence, Matcher
from paraph.signature import Scan, Signature, Trajectory
from paraph.verification import Explanation, Template, Verdict
from paraph.verification.documents import Candidate, candidates, faint_candidates, pooled
from paraph.verification.guards import (
    COPY,
    LOW_QUALITY,
    MAYBE_UNSIGNED,
    NEW_DEVICE,
    OTHER_FORM,
    UPSIDE_DOWN,
)
from paraph.verification.reference_checks import NO_SHAPE, Checkable, Likeness
from paraph.verification.template import Assessment, Judgement
from paraph.verification.verdict import Ruling

_UNREADABLE = Ruling("rejected", "too_simple", NO_SHAPE)
_FLIPPED_LEAST, _FLIPPED_GAIN = -1.5, 0.5


class LearnedTemplate(Template, Checkable):
    """The score is the log10 likelihood ratio of the signer against a skilled forger."""

    def __init__(self, matcher: Matcher, calibration: Calibration, references: Sequence[Any]):
        self._matcher, self._calibration, self._signatures = matcher, calibration, references
        self._references = prepared = matcher.prepare(references)
        samples = list(map(prepared.sample, prepared.groups))
        self._doubted = {n for each in samples for n in doubtful(prepared, calibration, each)}
        self._compared = {number for each in samples for number in each} - self._doubted
        self._scorers: dict[tuple[Numbers, int], Scorer] = {}
        self.threshold, self.reject_below = calibration.threshold, calibration.reject_below
        self.lowest_score = -calibration.bound

    @property
    def consistency(self) -> float | None:
        """The share of signers in training whose references differed more than these do."""
        return self._references.consistency

    @property
    def doubtful(self) -> list[Signature]:
        return [self._signatures[number] for number in sorted(self._doubted)]

    @property
    def compares_shapes(self) -> bool:
        return self._matcher.compares_shapes

    def match(self, signatures: Sequence[Any]) -> list[float]:
        return [self._decide(each).score for each in self._assess(signatures)]

    def channels(self, signature: Any) -> tuple[str, ...]:
        return self._references.channels(signature, self._trusted_for(signature))

    def threshold_for(self, false_accept_rate: float) -> float:
        return max(
            self._calibration.threshold_for(case, len(among), false_accept_rate)
            for among in map(self._trusted, self._references.groups)
            for case in self._references.cases(among)
        )

    def likeness(self) -> Likeness:
        return self._references.likeness()

    def likeness_of(self, signatures: Sequence[Signature]) -> Likeness:
        """Of other references, under the same matcher."""
        return self._matcher.prepare(list(filter(self._matcher.can_read, signatures))).likeness()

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
            verdict = verdicts[0]
            if verdict.judged and verdict.outcome == "rejected":
                if self._is_upside_down(query, verdict.score):
                    verdict = replace(verdict, **UPSIDE_DOWN._asdict())
                elif self._references.suited(query).stand_ins:
                    verdict = replace(verdict, **NEW_DEVICE._asdict())
            return Judgement(verdict, query)
        best = max(range(len(tried)), key=lambda n: (verdicts[n].judged, verdicts[n].score))
        verdict = verdicts[best]
        if verdict.judged and len(scores := [each.score for each in verdicts if each.judged]) > 1:
            verdict = self._decide(Assessment(pooled(scores), verdict.channels))
        if not verdict.accepted:
            best, verdict = _overruled(tried, verdicts, best, verdict)
        signature, page, box, _ = tried[best]
        if verdict.judged and verdict.outcome == "rejected" and self._is_other_form(signature):
            verdict = replace(verdict, **OTHER_FORM._asdict())
        return Judgement(replace(verdict, page=page, box=box), signature)

    def _assess(self, signatures: Sequence[Any]) -> list[Assessment]:
        return list(map(self._assess_one, signatures))

    def _assess_one(self, query: Any) -> Assessment:
        if not self._matcher.can_read(query):
            return Assessment(_UNREADABLE)
        among = self._trusted_for(query)
        evidence = self._references.evidence(query, among)
        finding = (
            COPY if isinstance(evidence, Copy) else self._scorer(evidence, among).score(evidence)
        )
        return Assessment(finding, self._references.channels(query, among))

    def _explain(self, signature: Any, verdict: Verdict) -> Explanation:
        among = self._trusted_for(signature)
        evidence = self._references.evidence(signature, among)
        assert isinstance(evidence, Evidence)
        aspects, typical, nearest, query, reference, signals = self._references.details(
            signature, among
        )
        scorer = self._scorer(evidence, among)
        start, parts = scorer.contributions(evidence, typical, aspects)
        if pooling := verdict.score - scorer.score(evidence):
            parts["other signatures"] = pooling
        return Explanation(verdict, start, parts, among[nearest], query, reference, signals)

    def _originals_of(self, copy: Any) -> list[Signature]:
        found = self._references.evidence(copy, self._trusted_for(copy))
        return [self._signatures[n] for n in found.originals] if isinstance(found, Copy) else []

    def _is_upside_down(self, query: Trajectory, score: float) -> bool:
        """Screens count y downwards and tablets upwards, and a plain table does not say which."""
        if not self._references.may_be_flipped(query, self._trusted_for(query)):
            return False
        flipped = self._assess_one(replace(query, y=-query.y)).finding
        return isinstance(flipped, float) and flipped > max(_FLIPPED_LEAST, score + _FLIPPED_GAIN)

    def _is_other_form(self, query: Signature) -> bool:
        """A reference that was set aside may be the signer's initials, or their hand years ago."""
        doubted = tuple(sorted(self._doubted))
        if not doubted or isinstance(evidence := self._references.evidence(query, doubted), Copy):
            return False
        return self._scorer(evidence, doubted).score(evidence) >= self.reject_below

    def _trusted_for(self, query: Signature) -> Numbers:
        return self._trusted(self._references.suited(query).numbers)

    def _trusted(self, numbers: Numbers) -> Numbers:
        kept = tuple(number for number in numbers if number in self._compared)
        if kept:
            return kept
        return self._trusted(next(each for each in self._references.groups if numbers[0] in each))

    def _scorer(self, evidence: Evidence, among: Numbers) -> Scorer:
        if (key := (among, evidence.case)) not in self._scorers:
            offered = self._references.cases(among)[0]
            self._scorers[key] = self._calibration.scorer(offered, len(among), evidence)
        return self._scorers[key]


def _overruled(
    tried: Sequence[Candidate], verdicts: Sequence[Verdict], best: int, verdict: Verdict
) -> tuple[int, Verdict]:
    """A copy anywhere rejects the document. A poor picture or a mere guess must not."""
    codes = [each.code for each in verdicts]
    if "copy" in codes:
        return codes.index("copy"), verdicts[codes.index("copy")]
    if verdict.outcome == "rejected" and verdict.judged:
        if all(each.is_guess for each in tried):
            return best, replace(verdict, **MAYBE_UNSIGNED._asdict())
        signature = tried[best].signature
        if isinstance(signature, Scan) and scans.flaws.is_degraded(signature):
            return best, replace(verdict, **LOW_QUALITY._asdict())
    return best, verdict
