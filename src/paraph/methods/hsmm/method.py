"""The hidden semi-Markov model as a method."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.channels import Channels, shared_channels
from paraph.methods.adaptive import AdaptiveTemplate
from paraph.methods.hsmm.clusters import CLUSTERS
from paraph.methods.hsmm.frames import FRAMES
from paraph.methods.hsmm.model import Setting, SignerModel
from paraph.signature import Trajectory

_CHANCE = -math.log(CLUSTERS)
_MOST_FOLDS = 5
# The baseline adds this share of the references' lead over chance: when held out in turn or,
# for a lone reference, against itself.
_HELD_OUT_SHARE, _OWN_SHARE = 0.55, 0.07
# References that predict each other no better than chance must not let anything pass.
_LEAST_LEAD = 0.1


@dataclass(frozen=True, kw_only=True)
class Hsmm(Setting):
    """`Hsmm()` is the improved setting, and `Hsmm.paper(weights)` the published one.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> references = [signer.genuine(n) for n in range(5)]
    >>> template = paraph.enroll(references, method=paraph.Hsmm())
    >>> template.verify(signer.forgery(0)).accepted
    False
    """

    name: ClassVar[str] = "hsmm"
    pen_only: ClassVar[bool] = True
    fitted_on: ClassVar[tuple[str, ...]] = ("sigcomp2009-online", "svc2004-sample", "svc2004-task1")

    @staticmethod
    def paper(weights: Mapping[str, float]) -> "Hsmm":
        """One frame a state, and the features' probabilities added by `weights`."""
        return Hsmm(
            weights=weights,
            states=FRAMES,
            longest_duration=1,
            iterations=0,
            smoothing=0.1,
            cluster_each_signature=True,
            virtual_strokes=False,
            time_weight=0.0,
        )

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> "HsmmTemplate":
        return HsmmTemplate(self, references)


class _Fitted(NamedTuple):
    model: SignerModel
    baseline: float


class HsmmTemplate(AdaptiveTemplate[_Fitted]):
    """The score is the log probability for each frame and feature, less the signer's baseline."""

    threshold = 0.0

    def __init__(self, setting: Setting, references: Sequence[Trajectory]) -> None:
        self._setting, self._references = setting, references
        super().__init__(shared_channels(references))

    @property
    def baseline(self) -> float:
        """The least log probability, for each frame and feature, that is accepted."""
        return self._model(self._channels).baseline

    def _fit(self, channels: Channels) -> _Fitted:
        observed = self._setting.observe(self._references, channels)
        model, rows = SignerModel(self._setting, observed), np.arange(len(self._references))
        if len(rows) == 1:
            share, usual = _OWN_SHARE, model.scores(observed)
        else:
            held_out = [
                SignerModel(self._setting, observed.take(np.delete(rows, fold))).scores(
                    observed.take(fold)
                )
                for fold in np.array_split(rows, min(len(rows), _MOST_FOLDS))
            ]
            share, usual = _HELD_OUT_SHARE, np.concatenate(held_out)
        return _Fitted(model, _CHANCE + _LEAST_LEAD + share * max(float(usual.mean()) - _CHANCE, 0))

    def _score(
        self, model: _Fitted, signatures: Sequence[Trajectory], channels: Channels
    ) -> Floats:
        return model.model.scores(self._setting.observe(signatures, channels)) - model.baseline
