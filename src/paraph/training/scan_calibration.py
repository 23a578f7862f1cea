"""Calibrates the default method for scans, for each case and count."""

from collections.abc import Sequence

import numpy as np

from paraph._support.arrays import Floats
from paraph.methods.learned.calibration import Calibration, weakened
from paraph.methods.learned.scan.evidence import TERMS, Case
from paraph.signature import Scan
from paraph.training.episodes import Trials
from paraph.training.regression import ENOUGH, RIDGE, prior_ridge, reached, regress
from paraph.training.subjects import Subject
from paraph.training.tables import COUNTS, RATES, tables_to_fill

# No weight may favour a difference. The regression sees no strangers, so their term is held down.
_CEILINGS = np.array([-6.0 if name == "foreign shape" else 0.0 for name in TERMS])
_SHADING = np.array([name == "ink weight" for name in TERMS])
# What a pen's drawing loses against scans, so that offering one gains nothing.
_HANDICAP = 0.5
# Forgers differ in skill from corpus to corpus. At most this share of any corpus's may pass.
_MOST_PASSING = 0.04
# This share of signatures count as plain to some degree, and these cautions are tried for them.
_PLAIN_SHARE, _SLOPES = 0.75, np.linspace(0, 4, 41).tolist()


def fit_calibration(
    subjects: Sequence[Subject], rehearsed: Sequence[Trials], prior: Calibration | None
) -> Calibration:
    """`rehearsed` has each subject's trials. Tables stay near a `prior`, if given."""
    people = [each for each in subjects if not (each.twins or each.is_redrawn)]
    twinned = sum(bool(each.twins) for each in subjects)
    forgeries, everything = sum(len(each.forged) for each in people), Trials.join(rehearsed)
    calibration = tables_to_fill(len(Case), len(TERMS), forgeries, prior)
    weights, handicaps, cautions, thresholds, *_ = calibration
    if prior is None:
        handicaps[Case.SHADED, Case.CROSSED] = _HANDICAP
    # Where no writer has so many references, a prior stays, or else the last count serves.
    seen = [column for column, count in enumerate(COUNTS) if count in everything.references]
    for column in seen:
        trials = everything.where(everything.references == COUNTS[column])
        _fit_weights(weights[:, column], trials, None if prior is None else len(people), twinned)

    if prior is None:
        calibration = with_plainness(calibration, everything.where(~everything.is_genuine))
    rehearsed = [
        each._replace(caution=each.caution + calibration.caution_for(each.plainness))
        for each in rehearsed
    ]
    everything, scanned = Trials.join(rehearsed), _forgeries_by_corpus(subjects, rehearsed)
    for column in seen:
        # Too few forgeries to know a rate may raise a prior's guard, but not lower it.
        least = cautions[0, column] if _MOST_PASSING * forgeries < ENOUGH else 0
        needed = [
            _reached_by_few(each, column, weights) - calibration.threshold for each in scanned
        ]
        caution = cautions[:, column] = max([least, *needed])
        trials = everything.where(
            (everything.references == COUNTS[column]) & ~everything.is_genuine
        )
        for case in Case:
            forged = _judged_as(case, trials)
            raw = _scores(forged, weights[case, column])
            scores = np.vectorize(weakened)(raw, forged.caution + caution, forged.leniency)
            found, old = reached(scores, forged.weight, RATES), thresholds[case, column]
            unsure = (prior is not None) & (RATES * forgeries < ENOUGH)
            thresholds[case, column] = np.where(unsure, np.maximum(found, old), found)
    for table in (weights, cautions, thresholds) if prior is None else ():
        table[:, seen[-1] + 1 :] = table[:, seen[-1:]]
    return calibration


def _fit_weights(table: Floats, trials: Trials, writers: int | None, twinned: int) -> None:
    """With so many `writers`, the table is a prior to stay near. `twinned` are in both forms."""
    crossed = trials.case == Case.CROSSED
    for case in (Case.PLAIN, Case.SHADED, Case.CROSSED):
        own, start, ridge = trials.where(crossed == (case is Case.CROSSED)), None, RIDGE
        if writers is not None:
            start, ridge = table[case], prior_ridge(writers)
        elif case is Case.CROSSED:  # few writers exist in both forms, if any
            table[case] = start = table[Case.PLAIN]
            ridge = prior_ridge(max(twinned, 1))
        if len(own.weight):
            shaded = (own.case == Case.SHADED) & (case is Case.SHADED)
            table[case] = regress(own, ~_SHADING | shaded[:, None], _CEILINGS, ridge, start)


def with_plainness(calibration: Calibration, forged: Trials) -> Calibration:
    """Scores lose what the best forgeries gain on plain signatures, by quantile regression."""
    columns, share = COUNTS.searchsorted(forged.references), np.array([_MOST_PASSING])
    scores = _scores(forged, calibration.weights[forged.case, columns])
    start = float(reached(forged.plainness, forged.weight, np.array([_PLAIN_SHARE]))[0])

    def loss(candidate: Calibration) -> float:
        misses = scores - candidate.caution_for(forged.plainness)
        for rows in (columns == column for column in np.unique(columns)):
            misses[rows] -= reached(misses[rows], forged.weight[rows], share)
        return float(forged.weight @ np.maximum(misses * (1 - share), -misses * share))

    tried = (calibration._replace(caution_for_plain=each, plain_from=start) for each in _SLOPES)
    return min(tried, key=loss)


def _judged_as(case: Case, trials: Trials) -> Trials:
    """Those of this case. Any scan can be judged by its shape alone, and serves if none is."""
    rows = trials.case == case
    return trials.where(
        rows if rows.any() and case is not Case.PLAIN else trials.case != Case.CROSSED
    )


def _forgeries_by_corpus(subjects: Sequence[Subject], rehearsed: Sequence[Trials]) -> list[Trials]:
    """Of scans against scans."""
    corpora: dict[str, list[Trials]] = {}
    for subject, trials in zip(subjects, rehearsed, strict=True):
        if isinstance(subject.genuine[0], Scan) and not subject.twins:
            corpora.setdefault(subject.corpus, []).append(trials.where(~trials.is_genuine))
    return list(map(Trials.join, corpora.values()))


def _reached_by_few(forged: Trials, column: int, weights: Floats) -> float:
    """The score that `_MOST_PASSING` of the forgeries reach.

    One count has too few trials to tell, so its neighbours join it. A lone reference has none.
    """
    columns = COUNTS.searchsorted(forged.references)
    near = (abs(columns - column) <= 1) & ((columns == 0) == (column == 0))
    if not near.any():
        return -np.inf
    scores = _scores(forged, weights[forged.case, columns]) - forged.caution
    return float(reached(scores[near], forged.weight[near], np.array([_MOST_PASSING]))[0])


def _scores(trials: Trials, weights: Floats) -> Floats:
    """Before caution, by one row of `weights` or by one for each trial."""
    return np.asarray((trials.evidence * weights[..., :-1]).sum(axis=1) + weights[..., -1])
