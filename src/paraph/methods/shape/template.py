"""One signer by the shape of their ink, with the guards on enrolling and verifying."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from paraph.errors import EnrolmentError
from paraph.ink.paper.figure import leaves_a_trace
from paraph.methods.explanation import Explanation
from paraph.methods.protocol import Template
from paraph.methods.scoring import THRESHOLD, Calibration, Scorer
from paraph.methods.shape.evidence import Case, Shapes
from paraph.methods.shape.explaining import explain
from paraph.methods.shape.patches import Projection
from paraph.methods.verdict import Verdict
from paraph.methods.vetting import COPY, refuse_repeats, refuse_strangers
from paraph.signature import Signature

_NO_SHAPE = "the signature leaves too little ink to have a shape"


class ScanTemplate(Template):
    """The score is the log10 likelihood ratio of the signer against a skilled forger."""

    takes_scans = True

    def __init__(
        self,
        projection: Projection,
        calibration: Calibration,
        strangeness: float,
        references: Sequence[Signature],
    ) -> None:
        for number, reference in enumerate(references, 1):
            if not leaves_a_trace(reference):
                raise EnrolmentError(_NO_SHAPE, source=reference.source or f"reference {number}")
        self._calibration, self._references = calibration, references
        self.threshold, self.lowest_score = THRESHOLD, -calibration.bound
        self._shapes = Shapes(projection, references)
        self._seen: WeakKeyDictionary[Signature, NDArray[np.float64] | None] = WeakKeyDictionary()
        copies = np.zeros((len(references),) * 2, np.bool_)
        for number, comparison in enumerate(self._shapes.held_out):
            nearest = comparison.nearest
            copies[number, nearest] = self._shapes.is_copy(comparison, nearest)
        self._shapes.held_out.clear()
        refuse_repeats(references, copies | copies.T)
        refuse_strangers(references, self._shapes.distances < strangeness)

    def objection(self, signature: Signature) -> str | None:
        if unfit := self._unfit(signature):
            return unfit
        return COPY if self._evidence(signature) is None else None

    def channels(self, signature: Signature) -> tuple[str, ...]:
        shaded = not self._unfit(signature) and self._shapes.case(signature) is Case.SHADED
        return ("shape", "ink weight") if shaded else ("shape",)

    def match(self, signatures: Sequence[Signature]) -> list[float]:
        return [self._scorer(s).score(np.array([self._evidence(s)]))[0] for s in signatures]

    def threshold_for(self, false_accept_rate: float) -> float:
        cases = (self._shapes.offered, Case.CROSSED)[: 1 if self._shapes.are_scans else 2]
        count = len(self._references)
        return max(self._calibration.threshold(case, count, false_accept_rate) for case in cases)

    def _unfit(self, signature: Signature) -> str | None:
        return super().objection(signature) or (None if leaves_a_trace(signature) else _NO_SHAPE)

    def _explain(self, signature: Signature, verdict: Verdict) -> Explanation:
        return explain(verdict, signature, self._shapes, self._scorer(signature))

    def _evidence(self, signature: Signature) -> NDArray[np.float64] | None:
        """None for a copy. One comparison tells both, so its outcome is remembered."""
        if signature not in self._seen:
            comparison = self._shapes.compare(signature)
            is_copy = self._shapes.is_copy(comparison, comparison.nearest)
            self._seen[signature] = None if is_copy else self._shapes.evidence(comparison)
        return self._seen[signature]

    def _scorer(self, signature: Signature) -> Scorer:
        shapes = self._shapes
        shared = shapes.case(signature)
        return self._calibration.scorer(shapes.offered, shared, len(self._references), shapes.usual)
