"""Calibrates the default method for pen signatures, for each case and count."""

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph.methods.learned.calibration import Calibration
from paraph.methods.learned.pen.terms import CASES, TERMS, case_of, terms_of
from paraph.training.episodes import Trials
from paraph.training.regression import ENOUGH, RIDGE, prior_ridge, reached, regress
from paraph.training.tables import COUNTS, RATES, THRESHOLD, tables_to_fill

# For each case, the trials that it judges and its weights.
_Scored = dict[int, tuple[Trials, Floats]]

# A poorer query is held to this share of the false accepts, as the rates vary between corpora.
_MARGIN = 0.6
# Where hardly any training forgery passes, that says nothing, so a handicap is at least this, and
# as much again for each lost channel. Time costs more: without it, tracing a picture is enough.
_LEAST_HANDICAP, _HANDICAP_OF = 0.15, {"time": 1.05}
# No weight may favour a difference. The regression sees no strangers, so their term is held down.
_CEILINGS = np.array([-3.0 if name == "foreign layout" else 0.0 for name in TERMS])
_TERMS_OF = np.array([terms_of(case) for case in CASES])
_COVERS = np.array([[rich & poor == poor for poor in CASES] for rich in CASES])


def fit_calibration(
    trials: dict[bool, Trials], forgeries: int, writers: int, prior: Calibration | None
) -> Calibration:
    """`trials` has those judged with and without time. Tables stay near a `prior`, if given."""
    calibration = tables_to_fill(len(CASES), len(TERMS), forgeries, prior)
    weights, handicaps, _, thresholds, *_ = calibration
    ridge = RIDGE if prior is None else prior_ridge(writers)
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
                weights[case, column] = regress_terms(own, _TERMS_OF[case], ridge, start)
            scored[case] = by_time[channels.time], weights[case, column]

        _set_thresholds(thresholds[:, column], scored, forgeries, keep=prior is not None)
        _set_handicaps(handicaps[:, :, column], scored)
    return calibration


def regress_terms(
    trials: Trials, terms: Mask, ridge: float = RIDGE, start: Floats | None = None
) -> Floats:
    return regress(trials, _TERMS_OF[trials.case] & terms, _CEILINGS, ridge, start)


def _set_thresholds(table: Floats, scored: _Scored, forgeries: int, *, keep: bool) -> None:
    """With `keep`, a threshold is only raised where the forgeries are too few to lower it."""
    for case, channels in enumerate(CASES):
        # Few corpora have pressure and tilt, and their forgers may be poor ones. So a threshold is
        # at least what it would be without those channels, where all forgers count.
        plain = case_of(channels._replace(pressure=False, tilt=False))
        found = [_forged_scores(scored, each, each) for each in (case, plain)]
        if not (keep or found[0]):  # training saw no such case, so it has the weights of a poorer
            found.append(_forged_scores(scored, case, 0))
        if scores := [reached(*each, RATES) for each in found if each]:
            least = np.where(keep & (RATES * forgeries < ENOUGH), table[case], -np.inf)
            table[case] = np.max([*scores, least], axis=0)


def _set_handicaps(table: Floats, scored: _Scored) -> None:
    """Hold a query that withholds channels to fewer false accepts than one that does not."""
    for rich, poor in np.argwhere(_COVERS & ~np.eye(len(CASES), dtype=np.bool_)).tolist():
        lost = set(CASES[rich].names) - set(CASES[poor].names)
        needed = _LEAST_HANDICAP + sum(_HANDICAP_OF.get(name, _LEAST_HANDICAP) for name in lost)
        whole, less = (_forged_scores(scored, case, rich) for case in (rich, poor))
        if whole and less:
            passing = np.average(whole[0] >= THRESHOLD, weights=whole[1])
            needed = max(needed, reached(*less, np.array([_MARGIN * passing]))[0] - THRESHOLD)
        table[rich, poor] = needed


def _forged_scores(scored: _Scored, case: int, among: int) -> tuple[Floats, Floats] | None:
    """The scores under `case` of the forgeries that have the channels of `among`, with weights."""
    trials, weights = scored[case]
    forged = trials.where(~trials.is_genuine & _COVERS[trials.case, among])
    if not len(forged.weight):
        return None
    return forged.evidence @ weights[:-1] + weights[-1], forged.weight
