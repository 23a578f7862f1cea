"""Fits the weights of the evidence by logistic regression, and finds what forgeries score."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from paraph._support.arrays import Floats, Mask
from paraph.training.episodes import Trials

_LN_10 = math.log(10)
RIDGE = 0.0005
# When recalibrating, this over the number of writers pulls the weights to where they were.
_PRIOR_RIDGE = 0.2
# A rate is known once so many forgeries make it up.
ENOUGH = 3


def prior_ridge(writers: int) -> float:
    return max(RIDGE, _PRIOR_RIDGE / writers)


def regress(
    trials: Trials,
    present: Mask,
    ceilings: Floats,
    ridge: float = RIDGE,
    start: Floats | None = None,
) -> Floats:
    """Log10 weights of at most `ceilings`, and then the bias. `present` is by [trial, term].

    Where a trial lacks a term's channel, the term stands halfway between the classes. So all
    corpora teach the terms that they have, and none is taken for having a constant one.
    """
    kinds = trials.is_genuine.astype(np.intp)
    weight = trials.weight / (2 * np.bincount(kinds, trials.weight)[kinds])
    mass = np.maximum(weight @ present, 1e-12)
    centre = weight @ (trials.evidence * present) / mass
    centred = (trials.evidence - centre) * present
    scale = np.sqrt(weight @ centred**2 / mass)
    used = scale > 1e-6
    design = np.column_stack([centred[:, used] / scale[used], np.ones(len(weight))])

    found = np.append(ceilings, 0) if start is None else start.copy()
    anchor = _LN_10 * np.append(found[:-1][used] * scale[used], found[-1] + found[:-1] @ centre)
    stiffness = np.append(np.full(used.sum(), ridge), 0 if start is None else ridge)
    sign = np.where(trials.is_genuine, 1.0, -1.0)

    def loss(values: Floats) -> tuple[float, Floats]:
        margins, pull = sign * (design @ values), stiffness * (values - anchor)
        total = weight @ np.logaddexp(0, -margins) + pull @ (values - anchor) / 2
        return total, pull - (weight * sign * expit(-margins)) @ design

    bounds = [(None, top) for top in (*(_LN_10 * ceilings * scale)[used], None)]
    best = minimize(loss, anchor, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-10).x / _LN_10
    found[:-1][used] = best[:-1] / scale[used]
    found[-1] = best[-1] - found[:-1] @ centre
    return found


def reached(scores: Floats, weights: Floats, rates: Floats) -> Floats:
    """The score that each of these shares of the trials reach."""
    return np.asarray(np.quantile(scores, 1 - rates, weights=weights, method="inverted_cdf"))
