"""Trains the default method for scans. Pen corpora help, drawn as ink."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import PurePosixPath

import numpy as np
from threadpoolctl import threadpool_limits

from paraph._support.threads import thread_map
from paraph.evaluation.corpus import Corpus, Progress
from paraph.methods.learned.scan.evidence import Shapes
from paraph.methods.learned.scan.matcher import ScanMatcher, ScanModel
from paraph.methods.learned.scan.patches import OUTPUTS, SCALES, Projection, patches
from paraph.methods.learned.scan.settings import Settings
from paraph.scans.finding import handwriting_of
from paraph.scans.skeleton import shape_features, spaced
from paraph.signature import Scan, Signature, Trajectory
from paraph.simulation.inks import reinked
from paraph.training.episodes import Trials, gather
from paraph.training.scan_calibration import fit_calibration
from paraph.training.subjects import LEAST_GENUINE, Subject, require_enough, subjects_of
from paraph.verification.guards import objection

# People write worse on a tablet than on paper, so drawn corpora count for less.
_DRAWN_WEIGHT = 0.3
_REDRAWN_WEIGHT, _MOST_REDRAWN = 0.6, 12
_PATCH_GAP, _PATCH_SIGNATURES, _MOST_PATCH_WRITERS = 0.1, 2, 300
# Dividing by this power of each variance lets the finer differences count.
_WHITENING = 0.25
_STRANGERS, _STRANGERS_LET_IN = 5, 0.25


def train_scans(
    corpora: Sequence[Corpus], start: ScanModel | None, seed: int, progress: Progress | None
) -> ScanModel:
    subjects = scan_subjects(corpora)
    require_enough([subject for subject in subjects if not subject.twins])
    people, subjects = subjects, subjects + with_other_inks(subjects, seed)
    done = count(1)

    def advance() -> None:
        if progress:
            progress("Training", next(done), len(subjects))

    with threadpool_limits(1):  # products this small only lose by threads
        matcher = start.matcher if start else fit_matcher(people, fit_projection(people))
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


def with_other_inks(subjects: Sequence[Subject], seed: int) -> list[Subject]:
    """The writers of scans again, with each signature redrawn by a random instrument."""
    scanned = [s for s in subjects if isinstance(s.genuine[0], Scan) and not s.twins]

    def redraw(number: int) -> Subject:
        subject, random = scanned[number], np.random.default_rng([seed, 4, number])
        genuine, forged = (
            [
                redrawn
                for each in kind[:: math.ceil(len(kind) / _MOST_REDRAWN)]
                if (ink := handwriting_of(each)) and not objection(redrawn := reinked(ink, random))
            ]
            for kind in (subject.genuine, subject.forged)
        )
        weight = subject.weight * _REDRAWN_WEIGHT
        return subject._replace(genuine=genuine, forged=forged, weight=weight, is_redrawn=True)

    redrawn = thread_map(redraw, range(len(scanned)))
    return [each for each in redrawn if each.forged and len(each.genuine) > 1]


def fit_projection(subjects: Sequence[Subject]) -> Projection:
    """The principal components of the patches."""
    chosen = subjects[:: math.ceil(len(subjects) / _MOST_PATCH_WRITERS)]
    skeletons = [
        shape_features(s).skeleton
        for subject in chosen
        for s in subject.genuine[:_PATCH_SIGNATURES]
    ]
    samples = np.concatenate(
        [patches(skeleton, spaced(skeleton, _PATCH_GAP), SCALES) for skeleton in skeletons]
    )
    variances, axes = np.linalg.eigh(np.cov(samples.T))
    matrix = np.ascontiguousarray(axes[:, -OUTPUTS:] * variances[-OUTPUTS:] ** -_WHITENING, "f")
    return Projection(SCALES, matrix, -samples.mean(axis=0) @ matrix)


def rehearse(
    subjects: Sequence[Subject],
    matcher: ScanMatcher,
    seed: int,
    on_writer: Callable[[], None] = lambda: None,
) -> list[Trials]:
    enrol = partial(Shapes, matcher.projection, matcher.settings)
    return gather(subjects, enrol, seed=seed, on_writer=on_writer, draws=1, most_queries=6)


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
