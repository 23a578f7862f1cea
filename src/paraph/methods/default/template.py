"""One signer under the default method, with the guards on enrolling and verifying."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.ink.channels import Channels
from paraph.ink.copies import Originals, fingerprint
from paraph.methods.adaptive import AdaptiveTemplate
from paraph.methods.default.evidence import (
    Descriptors,
    References,
    case_of,
    offered_channels,
    usable_channels,
)
from paraph.methods.default.explaining import explain
from paraph.methods.explanation import Explanation
from paraph.methods.scoring import THRESHOLD, Calibration, Scorer
from paraph.methods.verdict import Verdict
from paraph.methods.vetting import COPY, refuse_repeats, refuse_strangers
from paraph.signature import Trajectory

_Floats = NDArray[np.float64]

PERCENTILES = np.linspace(0, 1, 21)


class Norms(NamedTuple):
    """How far apart a signer's own signatures lie, read without and then with time.

    Past `strangeness`, two signatures are plainly by two people. `spreads` has the `PERCENTILES`
    of the mean distance between references.
    """

    strangeness: _Floats
    spreads: _Floats


class PenTemplate(AdaptiveTemplate[Scorer]):
    """The score is the log10 likelihood ratio of the signer against a skilled forger.

    `consistency` is the share of signers in training whose references differed more from each
    other than these do, or None for a lone reference.
    """

    def __init__(
        self,
        descriptors: Descriptors,
        calibration: Calibration,
        norms: Norms,
        references: Sequence[Trajectory],
    ) -> None:
        self._descriptors, self._calibration = descriptors, calibration
        self._signatures = references
        self._references: dict[bool, References] = {}
        self._originals = Originals(map(fingerprint, references))
        refuse_repeats(references, np.array(list(map(self._originals.copied_by, references))))
        self.threshold, self.lowest_score = THRESHOLD, -calibration.bound
        super().__init__(offered_channels(references))

        self.consistency: float | None = None
        if len(references) > 1:
            distances = self._references[self._channels.time].distances
            row = int(self._channels.time)
            refuse_strangers(references, distances < norms.strangeness[row])
            spread = distances[np.isfinite(distances)].mean()
            self.consistency = float(np.interp(spread, norms.spreads[row], 1 - PERCENTILES))

    def objection(self, signature: Trajectory) -> str | None:
        if trivial := super().objection(signature):
            return trivial
        return COPY if self._originals.copied_by(signature).any() else None

    def threshold_for(self, false_accept_rate: float) -> float:
        case = case_of(self._channels)
        return self._calibration.threshold(case, len(self._signatures), false_accept_rate)

    def _explain(self, signature: Trajectory, verdict: Verdict) -> Explanation:
        shared = self._shared(signature)
        scorer = self._model(shared)
        return explain(verdict, signature, self._references[shared.time], scorer, shared)

    def _shared(self, signature: Trajectory) -> Channels:
        return self._channels & usable_channels(signature)

    def _fit(self, channels: Channels) -> Scorer:
        timed = channels.time
        if timed not in self._references:
            self._references[timed] = References(self._descriptors, self._signatures, timed=timed)
        usual = self._references[timed].usual
        cases = case_of(self._channels), case_of(channels)
        return self._calibration.scorer(*cases, len(self._signatures), usual)

    def _score(
        self, model: Scorer, signatures: Sequence[Trajectory], channels: Channels
    ) -> _Floats:
        references = self._references[channels.time]
        return model.score(np.array([references.evidence(each) for each in signatures]))
