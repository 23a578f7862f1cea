"""Trains the default method for scans. Pen corpora help, drawn as ink."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import PurePosixPath

import numpy as np
from threadpoolctl import threadpool_limits

from paraph.evaluation.corpus import Corpus, Progress
from paraph.methods.learned.calibration import Calibration
from paraph.methods.learned.scan.evidence import TERMS, Case, Shapes
from paraph.methods.learned.scan.matcher import ScanMatcher, ScanModel
from paraph.methods.learned.scan.patches import OUTPUTS, Projection, patches
from paraph.methods.learned.scan.settings import Settings
from paraph.scans.skeleton import shape_features, spaced
from paraph.signature import Scan, Signature, Trajectory
from paraph.training.episodes import Trials, gather
from paraph.training.regression import ENOUGH, RIDGE, prior_ridge, reached, regress
from paraph.training.subjects import LEAST_GENUINE, Subject, require_enough, subjects_of
from paraph.training.tables import COUNTS, RATES, tables_to_fill
from paraph.verification.guards import objection

# People write worse on a tablet than on paper, so drawn corpora count for less.
_DRAWN_WEIGHT = 0.3
_PATCH_GAP, _PATCH_SIGNATURES, _MOST_PATCH_WRITERS = 0.1, 2, 300
# Dividing by this power of each variance lets the finer differences count.
_WHITENING = 0.25
# No weight may favour a difference. The regression sees no strangers, so their term is held down.
_CEILINGS = np.array([-6.0 if name == "foreign shape" else 0.0 for name in TERMS])
_SHADING = np.array([name == "ink weight" for name in TERMS])
# What a query loses for being drawn evenly where the references are not, so that it gains nothing.
_HANDICAP = 0.5
_STRANGERS, _STRANGERS_LET_IN = 5, 0.1


def train_scans(
    corpora: Sequence[Corpus], start: ScanModel | None, seed: int, progress: Progress | None
) -> ScanModel:
    subjects = scan_subjects(corpora)
    require_enough([subject for subject in subjects if not subject.twins])
    done = count(1)

    def advance() -> None:
        if progress:
            progress("Training", next(done), len(subjects))

    with threadpool_limits(1):  # products this small only lose by threads
        matcher = start.matcher if start else fit_matcher(subjects, fit_projection(subjects))
        trials = rehearse(subjects, matcher, seed, advance)
        calibration = fit_calibration(subjects, trials, start.calibration if start else None)
    names = {*(start.fitted_on if start else ()), *(corpus.name for corpus in corpora)}
    return ScanModel(matcher, calibration, tuple(sorted(names)))


def scan_subjects(corpora: Sequence[Corpus]) -> list[Subject]:
    """SigComp2009 has its signings in both forms, and there a pen file serves as a scan's twin."""
    everyone = [subject for corpus in corpora for subject in subjects_of(corpus)]
    scanned = [subject for subject in everyone if isinstance(subject.genuine[0], Scan)]
    pens = {
        _act(each): each
        for corpus in corpora
        if corpus.name == "sigcomp2009-online"
        for each in corpus.signatures()
        if not objection(each)
    }
    twinned = []
    for subject in scanned:
        both = [each for each in subject.genuine if _act(each) in pens]
        if len(both) >= LEAST_GENUINE:
            twinned.append(subject._replace(genuine=both, twins=[pens[_act(s)] for s in both]))
    taken = {twin for subject in twinned for twin in subject.twins}
    drawn = [
        subject._replace(weight=subject.weight * _DRAWN_WEIGHT)
        for subject in everyone
        if isinstance(subject.genuine[0], Trajectory) and taken.isdisjoint(subject.genuine)
    ]
    return scanned + twinned + drawn


def fit_projection(subjects: Sequence[Subject]) -> Projection:
    """The principal components of the patches."""
    chosen = subjects[:: math.ceil(len(subjects) / _MOST_PATCH_WRITERS)]
    skeletons = [
        shape_features(s).skeleton
        for subject in chosen
        for s in subject.genuine[:_PATCH_SIGNATURES]
    ]
    samples = np.concatenate(
        [patches(skeleton, spaced(skeleton, _PATCH_GAP)) for skeleton in skeletons]
    )
    variances, axes = np.linalg.eigh(np.cov(samples.T))
    matrix = np.ascontiguousarray(axes[:, -OUTPUTS:] * variances[-OUTPUTS:] ** -_WHITENING, "f")
    return Projection(matrix, -samples.mean(axis=0) @ matrix)


def rehearse(
    subjects: Sequence[Subject],
    matcher: ScanMatcher,
    seed: int,
    on_writer: Callable[[], None] = lambda: None,
) -> list[Trials]:
    enrol = partial(Shapes, matcher.projection, matcher.settings)
    return gather(subjects, enrol, seed=seed, on_writer=on_writer, draws=1, most_queries=6)


def fit_calibration(
    subjects: Sequence[Subject], rehearsed: Sequence[Trials], prior: Calibration | None
) -> Calibration:
    """Tables stay near a `prior`, if given."""
    people = [subject for subject in subjects if not subject.twins]
    forgeries, everything = sum(len(each.forged) for each in people), Trials.join(rehearsed)
    calibration = tables_to_fill(len(Case), len(TERMS), forgeries, prior)
    weights, handicaps, thresholds, *_ = calibration
    handicaps[Case.SHADED, [Case.PLAIN, Case.CROSSED]] = _HANDICAP
    for column, references in enumerate(COUNTS):
        trials = everything.where(everything.references == references)
        if not len(trials.weight):  # no writer has so many, so the last count serves
            if prior is None:
                for table in (weights, thresholds):
                    table[:, column] = table[:, column - 1]
            continue
        for case in (Case.PLAIN, Case.SHADED, Case.CROSSED):
            crossed = trials.case == Case.CROSSED
            own = trials.where(crossed if case is Case.CROSSED else ~crossed)
            start, ridge = None, RIDGE
            if prior is not None:
                start, ridge = weights[case, column], prior_ridge(len(people))
            elif case is Case.CROSSED:  # few writers exist in both forms, if any
                weights[case, column] = start = weights[Case.PLAIN, column]
                thresholds[case, column] = thresholds[Case.PLAIN, column]
                ridge = prior_ridge(max(len(subjects) - len(people), 1))
            if not len(own.weight):
                continue
            shaded = (own.case == Case.SHADED) & (case is Case.SHADED)
            present = ~_SHADING | shaded[:, None]
            fitted = weights[case, column] = regress(own, present, _CEILINGS, ridge, start)
            forged = own.where(~own.is_genuine & (shaded | (not shaded.any())))
            found = reached(forged.evidence @ fitted[:-1] + fitted[-1], forged.weight, RATES)
            unsure = (prior is not None) & (RATES * forgeries < ENOUGH)
            old = thresholds[case, column]
            thresholds[case, column] = np.where(unsure, np.maximum(found, old), found)
    return calibration


def fit_matcher(subjects: Sequence[Subject], projection: Projection) -> ScanMatcher:
    people = [subject for subject in subjects if not subject.twins]
    distances = []
    for number, subject in enumerate(people):
        shapes = Shapes(projection, Settings(), subject.genuine[:1])
        for other in range(number + 1, number + min(_STRANGERS + 1, len(people))):
            distances.append(shapes.compare(people[other % len(people)].genuine[0]).distances[0])
    return ScanMatcher(projection, float(np.quantile(distances, _STRANGERS_LET_IN)), Settings())


def _act(signature: Signature) -> str:
    return PurePosixPath(signature.source or "").stem
