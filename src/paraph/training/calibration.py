"""Fits the weights of the evidence by logistic regression, for each case and count."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from paraph.methods.default.calibration import CASES, COUNTS, RATES, THRESHOLD, Calibration, case_of
from paraph.methods.default.evidence import TERMS, terms_of
from paraph.training.episodes import Trials

_Floats = NDArray[np.float64]
# For each case, the trials that it judges and its weights.
_Scored = dict[int, tuple[Trials, _Floats]]

_LN_10 = math.log(10)
_RIDGE = 0.0005
# When recalibrating, this over the number of writers pulls the weights to where they were.
_PRIOR_RIDGE = 0.2
# A poorer query is held to this share of the false accepts, as the rates vary between corpora.
_MARGIN = 0.6
# Where hardly any training forgery passes, that says nothing, so a handicap is at least this, and
# as much again for each lost channel. Time costs more: without it, tracing a picture is enough.
_LEAST_HANDICAP, _HANDICAP_OF = 0.15, {"time": 1.05}
# A rate is known once so many forgeries make it up.
_ENOUGH = 3
# No weight may favour a difference. The regression sees no strangers, so their term is held down.
_CEILINGS = np.array([-3.0 if name == "foreign layout" else 0.0 for name in TERMS])
_TERMS_OF = np.array([terms_of(case) for case in CASES])
_COVERS = np.array([[rich & poor == poor for poor in CASES] for rich in CASES])


def fit_calibration(
    trials: dict[bool, Trials], forgeries: int, writers: int, prior: Calibration | None
) -> Calibration:
    """`trials` has those judged with and without time. Tables stay near a `prior`, if given."""
    shapes = Calibration.shapes()
    weights, handicaps, thresholds = (
        np.zeros(shapes[name]) if prior is None else getattr(prior, name).copy()
        for name in ("weights", "handicaps", "thresholds")
    )
    ridge = _RIDGE if prior is None else max(_RIDGE, _PRIOR_RIDGE / writers)
    for column, count in enumerate(COUNTS):
        by_time = {timed: each.where(each.references == count) for timed, each in trials.items()}
        if not len(by_time[False].weight):  # no writer has so many, so the last count serves
            if prior is None:
                for table in (weights, thresholds, handicaps.swapaxes(1, 2)):
                    table[:, column] = table[:, column - 1]
            continue

        scored = {}
        for case, channels in enumerate(CASES):
            own = by_time[channels.time]
            if prior is not None:
                own = own.where(_COVERS[own.case, case])
            if own.is_genuine.any() and not own.is_genuine.all():
                start = None if prior is None else weights[case, column]
                weights[case, column] = regress(own, _TERMS_OF[case], ridge, start)
            scored[case] = by_time[channels.time], weights[case, column]

        _set_thresholds(thresholds[:, column], scored, forgeries, keep=prior is not None)
        _set_handicaps(handicaps[:, :, column], scored)
    bound = math.log10(forgeries + 1)
    return Calibration(weights, handicaps, thresholds, bound if prior is None else prior.bound)


def regress(
    trials: Trials, terms: NDArray[np.bool_], ridge: float = _RIDGE, start: _Floats | None = None
) -> _Floats:
    """Log10 weights for the `terms`, and then the bias.

    Where a trial lacks a term's channel, the term stands halfway between the classes. So all
    corpora teach the terms that they have, and none is taken for having a constant one.
    """
    kinds = trials.is_genuine.astype(np.intp)
    weight = trials.weight / (2 * np.bincount(kinds, trials.weight)[kinds])
    present = _TERMS_OF[trials.case] & terms
    mass = np.maximum(weight @ present, 1e-12)
    centre = weight @ (trials.evidence * present) / mass
    centred = (trials.evidence - centre) * present
    scale = np.sqrt(weight @ centred**2 / mass)
    used = scale > 1e-6
    design = np.column_stack([centred[:, used] / scale[used], np.ones(len(weight))])

    found = np.append(_CEILINGS, 0) if start is None else start.copy()
    anchor = _LN_10 * np.append(found[:-1][used] * scale[used], found[-1] + found[:-1] @ centre)
    stiffness = np.append(np.full(used.sum(), ridge), 0 if start is None else ridge)
    sign = np.where(trials.is_genuine, 1.0, -1.0)

    def loss(values: _Floats) -> tuple[float, _Floats]:
        margins, pull = sign * (design @ values), stiffness * (values - anchor)
        total = weight @ np.logaddexp(0, -margins) + pull @ (values - anchor) / 2
        return total, pull - (weight * sign * expit(-margins)) @ design

    bounds = [(None, top) for top in (*(_LN_10 * _CEILINGS * scale)[used], None)]
    best = minimize(loss, anchor, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-10).x / _LN_10
    found[:-1][used] = best[:-1] / scale[used]
    found[-1] = best[-1] - found[:-1] @ centre
    return found


def _set_thresholds(table: _Floats, scored: _Scored, forgeries: int, *, keep: bool) -> None:
    """With `keep`, a threshold is only raised where the forgeries are too few to lower it."""
    rates = np.array(RATES)
    for case, channels in enumerate(CASES):
        # Few corpora have pressure and tilt, and their forgers may be poor ones. So a threshold is
        # at least what it would be without those channels, where all forgers count.
        plain = case_of(channels._replace(pressure=False, tilt=False))
        found = [_forged_scores(scored, each, each) for each in (case, plain)]
        if not (keep or found[0]):  # training saw no such case, so it has the weights of a poorer
            found.append(_forged_scores(scored, case, 0))
        if reached := [_reached(*each, rates) for each in found if each]:
            least = np.where(keep & (rates * forgeries < _ENOUGH), table[case], -np.inf)
            table[case] = np.max([*reached, least], axis=0)


def _set_handicaps(table: _Floats, scored: _Scored) -> None:
    """Hold a query that withholds channels to fewer false accepts than one that does not."""
    for rich, poor in np.argwhere(_COVERS & ~np.eye(len(CASES), dtype=np.bool_)).tolist():
        lost = set(CASES[rich].names) - set(CASES[poor].names)
        needed = _LEAST_HANDICAP + sum(_HANDICAP_OF.get(name, _LEAST_HANDICAP) for name in lost)
        whole, less = (_forged_scores(scored, case, rich) for case in (rich, poor))
        if whole and less:
            passing = np.average(whole[0] >= THRESHOLD, weights=whole[1])
            needed = max(needed, _reached(*less, np.array([_MARGIN * passing]))[0] - THRESHOLD)
        table[rich, poor] = needed


def _forged_scores(scored: _Scored, case: int, among: int) -> tuple[_Floats, _Floats] | None:
    """The scores under `case` of the forgeries that have the channels of `among`, with weights."""
    trials, weights = scored[case]
    forged = trials.where(~trials.is_genuine & _COVERS[trials.case, among])
    if not len(forged.weight):
        return None
    return forged.evidence @ weights[:-1] + weights[-1], forged.weight


def _reached(scores: _Floats, weights: _Floats, rates: _Floats) -> _Floats:
    return np.asarray(np.quantile(scores, 1 - rates, weights=weights, method="inverted_cdf"))
