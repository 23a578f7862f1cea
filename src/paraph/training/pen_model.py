"""Trains the default method from corpora."""

from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from paraph.errors import ArgumentError, CorpusError, require_whole
from paraph.evaluation.corpus import Corpus, Progress, read_corpus
from paraph.formats.files import PathLike
from paraph.ink.motion import motion
from paraph.methods.default import PenModel
from paraph.methods.default.descriptor import Descriptor
from paraph.methods.default.evidence import Descriptors
from paraph.threads import thread_map
from paraph.training.calibration import fit_calibration
from paraph.training.descriptor import Hand, fit_descriptor
from paraph.training.episodes import gather
from paraph.training.norms import fit_norms
from paraph.training.subjects import LEAST_GENUINE, Subject, at_mixed_rates, in_browser, subjects_of

_STEPS = 1500
_LEAST_WRITERS = 3
_LONG_SIGNATURE = 400


def train(
    corpora: Iterable[Corpus | PathLike],
    *,
    start: PenModel | None = None,
    seed: int = 0,
    steps: int = _STEPS,
    progress: Progress | None = None,
) -> PenModel:
    """Fit the default method on writers who have at least six genuine signatures and a forgery.

    From a `start`, such as `PenModel.shipped()`, it only recalibrates: the descriptor stays, and
    the weights of the evidence move as far as the corpora justify. A few writers suffice for that.
    """
    require_whole("seed", seed)
    require_whole("steps", steps, least=1)
    if isinstance(corpora, str) or not isinstance(corpora, Iterable):
        raise ArgumentError("corpora must be a list of corpora or of their paths")
    read = [c if isinstance(c, Corpus) else read_corpus(c, progress=progress) for c in corpora]
    read.sort(key=lambda corpus: corpus.name)
    real = [subject for corpus in read for subject in subjects_of(corpus)]
    if len(real) < _LEAST_WRITERS:
        raise CorpusError(
            f"training needs {_LEAST_WRITERS} writers with {LEAST_GENUINE} genuine signatures and "
            f"a skilled forgery each, and found {len(real)}"
        )
    degraded = [] if start else in_browser(real, np.random.default_rng([seed, 2]))
    subjects = real + degraded
    done, total = count(1), 2 * (len(subjects) + (0 if start else steps))

    def advance() -> None:
        if progress:
            progress("Training", next(done), total)

    def learn(timed: bool) -> Descriptor:
        random = np.random.default_rng([seed, timed])
        mixed = [at_mixed_rates(subject, random) for subject in real]
        return fit_descriptor(*_hands(mixed + degraded, timed), steps, random, advance)

    with threadpool_limits(1):  # products this small only lose by threads
        descriptors = start.descriptors if start else Descriptors(*thread_map(learn, (False, True)))
        calibration = fit_calibration(
            {
                timed: gather(subjects, descriptors, timed=timed, seed=seed, on_writer=advance)
                for timed in (False, True)
            },
            sum(len(subject.forged) for subject in real),
            len(real),
            start.calibration if start else None,
        )
        norms = start.norms if start else fit_norms(real, descriptors)
    names = {*(start.fitted_on if start else ()), *(corpus.name for corpus in read)}
    return PenModel(descriptors, calibration, norms, tuple(sorted(names)))


def _hands(subjects: Sequence[Subject], timed: bool) -> tuple[list[Hand], NDArray[np.float64]]:
    """With the chance of drawing each. A long signature teaches more, so it comes less often."""
    hands = [
        Hand(*([motion(each, timed=timed) for each in kind] for kind in kinds))
        for *kinds, _ in subjects
    ]
    lengths = [np.mean([len(each.velocity) for each in hand.genuine]) for hand in hands]
    weights = np.array([subject.weight for subject in subjects])
    return hands, weights / np.maximum(lengths, _LONG_SIGNATURE)
