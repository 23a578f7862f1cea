"""The SVM (6) on one kernel, and the iteration that weighs several by criterion (8).

A selectivity s adds k (1/r + log r), with k = 1/s - 1, to the criterion for each weight r. That is
a gamma prior on 1/r with its mode at 1. At s = 1 it vanishes, and at s = 0 it holds every r at 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats, Indices, Mask

# (8) falls without bound as a weight nears 0.
_LEAST_WEIGHT = 1e-6
_MOST_STEPS = 100
_SETTLED = 1e-3
# (4) need not be positive semidefinite, and then the solver need not stop by itself.
_MOST_SOLVER_STEPS = 1_000_000
_SOLVER_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Fused:
    """A decision rule (5). `coefficients` are label times multiplier, for the `support`.

    `criteria` has the criterion's value after each step.
    """

    weights: Floats
    support: Indices
    coefficients: Floats
    intercept: float
    criteria: tuple[float, ...]

    @property
    def kept(self) -> Indices:
        return np.flatnonzero(self.weights)

    def decide(self, kernels: Floats) -> Floats:
        """Above 0 is genuine. `kernels` is [kept kernel, query, member of the support]."""
        return self.weights[self.kept] @ (kernels @ self.coefficients) + self.intercept


def fuse(kernels: Floats, genuine: Mask, *, c: float, selectivity: float) -> Fused:
    """Train on `kernels`, as [kernel, signature, signature]. One kernel at selectivity 0 is (6)."""
    labels = np.where(genuine, 1.0, -1.0)
    pull = 1 / selectivity - 1 if selectivity else 0.0
    weights, criteria = np.ones(len(kernels)), []
    while True:
        coefficients, intercept = _solve(np.tensordot(weights, kernels, 1), labels, c)
        outputs = kernels @ coefficients
        # The squared length of each kernel's part of the direction vector.
        lengths = weights**2 * (outputs @ coefficients)
        slack = np.maximum(0, 1 - labels * (weights @ outputs + intercept))
        penalty = (lengths + pull) / weights + (1 + pull) * np.log(weights)
        criteria.append(float(penalty.sum() + c * slack.sum()))

        best = np.maximum(selectivity * lengths + 1 - selectivity, _LEAST_WEIGHT)
        if np.abs(np.log(best / weights)).max() < _SETTLED or len(criteria) == _MOST_STEPS:
            break
        weights = best

    support = np.flatnonzero(coefficients)
    weights[weights < min(2 * _LEAST_WEIGHT, weights.max())] = 0
    return Fused(weights, support, coefficients[support], intercept, tuple(criteria))


def _solve(gram: ArrayLike, labels: Floats, c: float) -> tuple[Floats, float]:
    from sklearn import config_context  # slow to import, and only training needs it
    from sklearn.svm import SVC

    machine = SVC(kernel="precomputed", C=c / 2, tol=_SOLVER_TOLERANCE, max_iter=_MOST_SOLVER_STEPS)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine.fit(gram, labels)
    coefficients = np.zeros(len(labels))
    coefficients[machine.support_] = machine.dual_coef_[0]
    return coefficients, float(machine.intercept_[0])
