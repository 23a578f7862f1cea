"""One signer with both pen signatures and scans."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from paraph import scans
from paraph.methods.learned.template import LearnedTemplate
from paraph.signature import Scan, Signature
from paraph.verification import Explanation, Policy, Template, Verdict
from paraph.verification.guards import COPY
from paraph.verification.reference_checks import Checkable, Likeness
from paraph.verification.template import Judgement


class MixedTemplate(Template, Checkable):
    """A pen signature is judged by the pen references alone, and a scan by the scans."""

    def __init__(
        self, pen: LearnedTemplate, scan: LearnedTemplate, references: Sequence[Signature]
    ) -> None:
        self._pen, self._scan, self._references = pen, scan, references
        self.threshold, self.reject_below = pen.threshold, pen.reject_below
        self.lowest_score = min(pen.lowest_score, scan.lowest_score)

    @cached_property
    def _drawn(self) -> dict[Signature, bytes]:
        return {e: scans.fingerprints.packed(e) for e in self._references if e.kind != Scan.kind}

    @property
    def consistency(self) -> float | None:
        return self._pen.consistency

    @property
    def doubtful(self) -> list[Signature]:
        return self._pen.doubtful + self._scan.doubtful

    @property
    def compares_shapes(self) -> bool:
        return False

    def match(self, signatures: Sequence[Any]) -> list[float]:
        return [each.verdict.score for each in self._judge(signatures)]

    def channels(self, signature: Any) -> tuple[str, ...]:
        return self._part_for(signature).channels(signature)

    def threshold_for(self, false_accept_rate: float) -> float:
        return max(each.threshold_for(false_accept_rate) for each in (self._pen, self._scan))

    def under(self, policy: Policy, *, takes_scans: bool = False) -> Self:
        changed = super().under(policy, takes_scans=True)
        changed._pen = self._pen.under(policy)
        changed._scan = self._scan.under(policy, takes_scans=True)
        return changed

    def likeness(self) -> Likeness:
        """Between the two kinds only shapes compare, and one signing may be there in both."""
        references, copies, alike, _ = self._scan.likeness_of(self._references)
        copies, simple = np.zeros_like(copies), np.zeros(len(references), np.bool_)
        for part in (self._pen.likeness(), self._scan.likeness()):
            own = [n for n, each in enumerate(part.references) if each in references]
            places = [references.index(part.references[n]) for n in own]
            copies[np.ix_(places, places)] = part.copies[np.ix_(own, own)]
            alike[np.ix_(places, places)] = part.alike[np.ix_(own, own)]
            simple[places] = False if part.simple is None else part.simple[own]
        return Likeness(references, copies, alike, simple)

    def _judge(self, queries: Sequence[Signature]) -> list[Judgement]:
        return list(map(self._judge_one, queries))

    def _judge_one(self, query: Signature) -> Judgement:
        part = self._part_for(query)
        (judgement,) = part._judge([query])
        verdict, judged = judgement
        if part is self._scan and verdict.judged and self._pens_shown_by(judged):
            return Judgement(replace(verdict, **COPY._asdict(), score=part.lowest_score), judged)
        return judgement

    def _explain(self, signature: Any, verdict: Verdict) -> Explanation:
        why = self._part_for(signature)._explain(signature, verdict)
        own = [n for n, each in enumerate(self._references) if each.kind == signature.kind]
        return replace(why, nearest=own[why.nearest or 0])

    def _originals_of(self, copy: Any) -> list[Signature]:
        return self._part_for(copy)._originals_of(copy) or self._pens_shown_by(copy)

    def _pens_shown_by(self, scan: Signature) -> list[Signature]:
        shape = scans.fingerprints.packed(scan)
        return [
            pen for pen, drawn in self._drawn.items() if scans.fingerprints.is_copy(shape, drawn)
        ]

    def _part_for(self, query: Signature) -> LearnedTemplate:
        return self._scan if isinstance(query, Scan) else self._pen
