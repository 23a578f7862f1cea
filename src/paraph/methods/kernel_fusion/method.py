"""Kernel fusion as a method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import ClassVar, NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import ArgumentError, EnrolmentError
from paraph.ink.channels import Channels, shared_channels
from paraph.limits import MAX_COUNTEREXAMPLES
from paraph.methods.adaptive import AdaptiveTemplate
from paraph.methods.kernel_fusion.fusion import Fused, fuse
from paraph.methods.kernel_fusion.metrics import (
    Representation,
    kernel_names,
    represent,
    squared_distances,
)
from paraph.methods.kernel_fusion.radial import Radial
from paraph.methods.kernel_fusion.tuning import LEAST_REFERENCES, with_bias, with_widths
from paraph.signature import Trajectory
from paraph.verification.guards import require_substance


@dataclass(frozen=True)
class KernelFusion:
    """The method of Mottl, Lange, Sulimova and Yermakov. It needs `forgeries` or `others`.

    Parameters
    ----------
    selectivity
        From 0, which weighs all kernels equally, to 1, the paper's choice of a single kernel.
    c
        The cost of a training error.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> genuine, forged = ([sign(n) for n in range(5)] for sign in (signer.genuine, signer.forgery))
    >>> template = paraph.enroll(genuine, forgeries=forged, method=paraph.KernelFusion())
    >>> template.verify(signer.forgery(5)).accepted
    False
    """

    name: ClassVar[str] = "kernel-fusion"
    pen_only: ClassVar[bool] = True
    fitted_on: ClassVar[tuple[str, ...]] = ("svc2004-sample", "svc2004-task1")
    selectivity: float = 0.4
    c: float = 100.0

    def __post_init__(self) -> None:
        if not (isinstance(self.selectivity, Real) and 0 <= self.selectivity <= 1):
            raise ArgumentError(f"selectivity must be from 0 to 1, not {self.selectivity!r}")
        if not (isinstance(self.c, Real) and 0 < self.c < np.inf):
            raise ArgumentError(f"c must be a finite number above 0, not {self.c!r}")

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> "KernelFusionTemplate":
        if not 1 <= len(forgeries) + len(others) <= MAX_COUNTEREXAMPLES:
            raise EnrolmentError(
                f"kernel-fusion trains against 1 to {MAX_COUNTEREXAMPLES:,} signatures that the "
                f"signer did not write, either forgeries or other people's, "
                f"and got {len(forgeries) + len(others):,}; give "
                "`forgeries` or `others`"
            )
        require_substance(forgeries, "forgery")
        require_substance(others, "other signature")
        return KernelFusionTemplate(self, references, forgeries, others)


class _Machine(NamedTuple):
    """A decision rule, with the names and scales of the kernels that it kept."""

    fused: Fused
    names: list[str]
    radial: Radial
    support: list[Representation]


class KernelFusionTemplate(AdaptiveTemplate[_Machine]):
    """The score is the SVM's output: about 1 for the references, and about -1 for forgeries."""

    threshold = 0.0

    def __init__(
        self,
        method: KernelFusion,
        references: Sequence[Trajectory],
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> None:
        self._method = method
        self._training = [*references, *forgeries, *others]
        self._genuine = np.arange(len(self._training)) < len(references)
        self._forgeries = len(forgeries)
        super().__init__(shared_channels(self._training))

    @property
    def weights(self) -> dict[str, float]:
        """The weight r of each kernel that was kept, by its name in Table 1."""
        fused, names, *_ = self._model(self._channels)
        return dict(zip(names, fused.weights[fused.kept].tolist(), strict=True))

    def _fit(self, channels: Channels) -> _Machine:
        names = kernel_names(channels)
        training = [represent(signature, channels) for signature in self._training]
        squared = np.array([squared_distances(name, training, training) for name in names])
        if not squared[:, self._genuine][:, :, ~self._genuine].any(axis=0).all():
            raise EnrolmentError("a reference is also among the forgeries or other signatures")
        radial = Radial.fit(squared, self._genuine, has_forgeries=self._forgeries > 0)
        # Other people's signatures lie too far off to say where forgeries begin.
        can_tune = self._forgeries > 0 and self._genuine.sum() >= LEAST_REFERENCES
        if can_tune:
            radial = with_widths(radial, squared, self._genuine, self._method.c)
        # A signature unlike all in training scores the intercept, which few counterexamples can
        # leave above 0. So one more stands for it, with all its kernel values 0.
        kernels = np.pad(radial.kernels(squared), [(0, 0), (0, 1), (0, 1)])
        genuine, method = np.append(self._genuine, False), self._method
        fused = fuse(kernels, genuine, c=method.c, selectivity=method.selectivity)
        if can_tune:
            fused = with_bias(fused, kernels, genuine, self._forgeries)
        real = fused.support < len(training)
        fused = replace(fused, support=fused.support[real], coefficients=fused.coefficients[real])
        support = [training[index] for index in fused.support]
        return _Machine(fused, [names[k] for k in fused.kept], radial.only(fused.kept), support)

    def _score(
        self, model: _Machine, signatures: Sequence[Trajectory], channels: Channels
    ) -> Floats:
        queries = [represent(signature, channels) for signature in signatures]
        squared = [squared_distances(name, queries, model.support) for name in model.names]
        return model.fused.decide(model.radial.kernels(np.array(squared)))
