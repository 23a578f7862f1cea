"""Trains the default method for pen signatures."""

from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np
from threadpoolctl import threadpool_limits

from paraph._support.arrays import Floats
from paraph._support.threads import thread_map
from paraph.evaluation.corpus import Corpus, Progress
from paraph.ink.motion import motion
from paraph.methods.learned.pen.descriptor import Descriptor, Descriptors
from paraph.methods.learned.pen.evidence import Reading
from paraph.methods.learned.pen.matcher import PenMatcher, PenModel
from paraph.methods.learned.pen.settings import Settings
from paraph.training.calibration import fit_calibration
from paraph.training.descriptor import WriterMotions, fit_descriptor
from paraph.training.episodes import Trials, gather
from paraph.training.norms import fit_norms
from paraph.training.subjects import (
    Subject,
    at_mixed_rates,
    in_browser,
    require_enough,
    subjects_of,
)

_LONG_SIGNATURE = 400


def train_pen(
    corpora: Sequence[Corpus],
    start: PenModel | None,
    seed: int,
    steps: int,
    progress: Progress | None,
) -> PenModel:
    real = [subject for corpus in corpora for subject in subjects_of(corpus)]
    require_enough(real)
    degraded = [] if start else in_browser(real, np.random.default_rng([seed, 2]))
    subjects = real + degraded
    done, total = count(1), 2 * (len(subjects) + (0 if start else steps))

    def advance() -> None:
        if progress:
            progress("Training", next(done), total)

    def learn(timed: bool) -> Descriptor:
        random = np.random.default_rng([seed, timed])
        mixed = [at_mixed_rates(subject, random) for subject in real]
        return fit_descriptor(*_writer_motions(mixed + degraded, timed), steps, random, advance)

    def rehearse(matcher: PenMatcher, timed: bool) -> Trials:
        enrol = partial(Reading, matcher.descriptors, matcher.settings, timed=timed)
        return Trials.join(gather(subjects, enrol, seed=seed, on_writer=advance))

    with threadpool_limits(1):  # products this small only lose by threads
        if start:
            matcher = start.matcher
        else:
            descriptors = Descriptors(*thread_map(learn, (False, True)))
            matcher = PenMatcher(descriptors, fit_norms(real, descriptors), Settings())
        calibration = fit_calibration(
            {timed: rehearse(matcher, timed) for timed in (False, True)},
            sum(len(subject.forged) for subject in real),
            len(real),
            start.calibration if start else None,
        )
    names = {*(start.fitted_on if start else ()), *(corpus.name for corpus in corpora)}
    return PenModel(matcher, calibration, tuple(sorted(names)))


def _writer_motions(subjects: Sequence[Subject], timed: bool) -> tuple[list[WriterMotions], Floats]:
    """With the chance of drawing each. A long signature teaches more, so it comes less often."""
    writers = [
        WriterMotions(
            *([motion(each, timed=timed) for each in kind] for kind in (s.genuine, s.forged))
        )
        for s in subjects
    ]
    lengths = [np.mean([len(each.velocity) for each in writer.genuine]) for writer in writers]
    weights = np.array([subject.weight for subject in subjects])
    return writers, weights / np.maximum(lengths, _LONG_SIGNATURE)
