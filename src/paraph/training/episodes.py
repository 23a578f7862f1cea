"""Rehearses enrolling and verifying on training writers, to gather labelled evidence."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.methods.default.calibration import COUNTS, case_of, trust
from paraph.methods.default.evidence import (
    Descriptors,
    References,
    offered_channels,
    usable_channels,
)
from paraph.threads import thread_map
from paraph.training.subjects import Subject

_Floats = NDArray[np.float64]

_RANDOM_DRAWS = 3
_MOST_QUERIES = 10


class Trials(NamedTuple):
    """One row for each query. `evidence` has the references' own variation taken off."""

    evidence: _Floats
    is_genuine: NDArray[np.bool_]
    weight: _Floats
    case: NDArray[np.intp]
    references: NDArray[np.intp]

    @staticmethod
    def join(parts: Sequence["Trials"]) -> "Trials":
        return Trials(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: NDArray[np.bool_]) -> "Trials":
        return Trials._make(column[rows] for column in self)


def gather(
    subjects: Sequence[Subject],
    descriptors: Descriptors,
    *,
    timed: bool,
    seed: int,
    on_writer: Callable[[], None] = lambda: None,
) -> Trials:
    """With and without time, one seed gives the same episodes, so their false accepts compare."""

    def one_writer(number: int) -> Trials:
        on_writer()
        random = np.random.default_rng([seed, 3, number])
        return Trials.join(_rehearse(subjects[number], descriptors, timed=timed, random=random))

    return Trials.join(thread_map(one_writer, range(len(subjects))))


def _rehearse(
    subject: Subject, descriptors: Descriptors, *, timed: bool, random: np.random.Generator
) -> list[Trials]:
    episodes = []
    for chosen, share in _reference_sets(len(subject.genuine), random):
        signatures = [subject.genuine[n] for n in chosen]
        references = References(descriptors, signatures, timed=timed)
        offered = offered_channels(signatures)
        rest = [each for n, each in enumerate(subject.genuine) if n not in chosen]
        for pool in (rest, subject.forged):
            queries = [pool[n] for n in random.permutation(len(pool))[:_MOST_QUERIES]]
            evidence = np.array([references.evidence(query) for query in queries])
            episodes.append(
                Trials(
                    evidence - trust(len(chosen)) * references.usual,
                    np.full(len(queries), pool is rest),
                    np.full(len(queries), subject.weight * share / len(queries)),
                    np.array([case_of(offered & usable_channels(query)) for query in queries]),
                    np.full(len(queries), len(chosen)),
                )
            )
    return episodes


def _reference_sets(total: int, random: np.random.Generator) -> Iterator[tuple[list[int], float]]:
    """Half the weight goes to signatures of one sitting, as users enrol, so that drift counts."""
    for count in COUNTS:
        if count < total:
            yield list(range(count)), 0.25
            yield list(range(total - count, total)), 0.25
            for _ in range(_RANDOM_DRAWS):
                yield random.choice(total, count, replace=False).tolist(), 0.5 / _RANDOM_DRAWS
