"""The writers whom training learns from, as recorded and as a browser would record them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from paraph.errors import CorpusError
from paraph.evaluation.corpus import Corpus
from paraph.ink.channels import channels_of
from paraph.signature import Signature, Trajectory
from paraph.simulation.devices import as_in_browser, resampled
from paraph.verification.guards import objection

LEAST_GENUINE = 6
_LEAST_WRITERS = 3
# A corpus weighs as the root of its writers, so that none dominates, and a small one as this size.
_SMALL_CORPUS = 20
_BROWSER_WEIGHT, _SCREEN_RATES = 0.35, (30, 60)
_SHARE_AT_LOW_RATE, _LOW_RATES = 0.3, (50, 75)


class Subject(NamedTuple):
    """A writer with `LEAST_GENUINE` signatures and a forgery, and their weight among all.

    `twins` are the genuine signatures in the other form, to be enrolled in their place. A subject
    that `is_redrawn` repeats another in other inks.
    """

    genuine: Sequence[Any]
    forged: Sequence[Any]
    weight: float
    twins: Sequence[Signature] = ()
    corpus: str = ""
    is_redrawn: bool = False


def subjects_of(corpus: Corpus) -> list[Subject]:
    writers = [(_substantial(each.genuine), _substantial(each.forged)) for each in corpus.writers]
    usable = [
        (genuine, forged) for genuine, forged in writers if forged and len(genuine) >= LEAST_GENUINE
    ]
    weight = max(len(usable), _SMALL_CORPUS) ** -0.5
    return [Subject(*writer, weight, corpus=corpus.name) for writer in usable]


def require_enough(subjects: Sequence[Subject]) -> None:
    if len(subjects) < _LEAST_WRITERS:
        raise CorpusError(
            f"training needs {_LEAST_WRITERS} writers with {LEAST_GENUINE} genuine signatures and "
            f"a skilled forgery each, and found {len(subjects)}"
        )


def at_mixed_rates(subject: Subject, random: np.random.Generator) -> Subject:
    """With some signatures at a low rate, as when a signer moves between devices."""

    def sampled(signature: Trajectory) -> Trajectory:
        if random.random() >= _SHARE_AT_LOW_RATE or not channels_of(signature).time:
            return signature
        coarse = resampled(signature, random.uniform(*_LOW_RATES), random.random())
        return signature if objection(coarse) else coarse

    genuine, forged, weight, *_ = subject
    return Subject(list(map(sampled, genuine)), list(map(sampled, forged)), weight)


def _substantial(signatures: Iterable[Signature]) -> list[Signature]:
    return [signature for signature in signatures if not objection(signature)]


def in_browser(subjects: Sequence[Subject], random: np.random.Generator) -> list[Subject]:
    degraded = []
    for subject in subjects:
        rate = float(random.choice(_SCREEN_RATES))
        genuine, forged = (
            _substantial(as_in_browser(s, random, rate) for s in kind if channels_of(s).time)
            for kind in (subject.genuine, subject.forged)
        )
        if forged and len(genuine) >= LEAST_GENUINE:
            degraded.append(Subject(genuine, forged, subject.weight * _BROWSER_WEIGHT))
    return degraded
