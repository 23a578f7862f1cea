"""One signer under the default method, with the guards on enrolling and verifying."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import EnrolmentError
from paraph.ink.channels import Channels
from paraph.ink.copies import Originals
from paraph.methods.adaptive import AdaptiveTemplate
from paraph.methods.default.calibration import THRESHOLD, Calibration, Scorer
from paraph.methods.default.evidence import (
    Descriptors,
    References,
    offered_channels,
    usable_channels,
)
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
        self._originals = Originals(references)
        self._refuse_repeats()
        self.threshold, self.lowest_score = THRESHOLD, -calibration.bound
        super().__init__(offered_channels(references))

        self.consistency: float | None = None
        if len(references) > 1:
            distances = self._references[self._channels.time].distances
            row = int(self._channels.time)
            self._refuse_strangers(distances < norms.strangeness[row])
            spread = distances[np.isfinite(distances)].mean()
            self.consistency = float(np.interp(spread, norms.spreads[row], 1 - PERCENTILES))

    def objection(self, signature: Trajectory) -> str | None:
        if trivial := super().objection(signature):
            return trivial
        if self._originals.copied_by(signature).any():
            return "the signature is a copy of a reference"
        return None

    def threshold_for(self, false_accept_rate: float) -> float:
        return self._calibration.threshold(self._channels, len(self._signatures), false_accept_rate)

    def _shared(self, signature: Trajectory) -> Channels:
        return self._channels & usable_channels(signature)

    def _fit(self, channels: Channels) -> Scorer:
        timed = channels.time
        if timed not in self._references:
            self._references[timed] = References(self._descriptors, self._signatures, timed=timed)
        usual = self._references[timed].usual
        return self._calibration.scorer(self._channels, channels, len(self._signatures), usual)

    def _score(
        self, model: Scorer, signatures: Sequence[Trajectory], channels: Channels
    ) -> _Floats:
        references = self._references[channels.time]
        return model.score(np.array([references.evidence(each) for each in signatures]))

    def _refuse_repeats(self) -> None:
        for index, reference in enumerate(self._signatures):
            if (earlier := int(self._originals.copied_by(reference).argmax())) < index:
                raise EnrolmentError(
                    f"repeats {self._name(earlier)}; each reference must be a signing of its own",
                    source=self._name(index),
                )

    def _refuse_strangers(self, alike: NDArray[np.bool_]) -> None:
        """Every reference must be linked to the largest group by a chain of like pairs."""
        linked = alike | alike.T | np.eye(len(alike), dtype=np.bool_)
        for _ in range(len(alike).bit_length()):
            linked = linked @ linked
        group = linked[linked.sum(axis=1).argmax()]
        if not group.all():
            others = "the other references" if group.sum() > 1 else self._name(int(group.argmax()))
            raise EnrolmentError(
                f"is so unlike {others} that it seems to be another person's signature",
                source=self._name(int(group.argmin())),
            )

    def _name(self, index: int) -> str:
        return self._signatures[index].source or f"reference {index + 1}"
