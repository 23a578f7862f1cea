"""Rehearses enrolling and verifying on training writers, to gather labelled evidence."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from paraph._support.arrays import Floats, Indices, Mask
from paraph._support.threads import thread_map
from paraph.methods.learned.matcher import Evidence
from paraph.training.subjects import Subject
from paraph.training.tables import COUNTS, TRUST


class Trials(NamedTuple):
    """One row for each query. `evidence` has the references' own variation taken off."""

    evidence: Floats
    is_genuine: Mask
    weight: Floats
    case: Indices
    references: Indices
    caution: Floats
    leniency: Floats
    plainness: Floats

    @staticmethod
    def join(parts: Sequence["Trials"]) -> "Trials":
        return Trials(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: Mask) -> "Trials":
        return Trials._make(column[rows] for column in self)


class Enrolled(Protocol):
    def evidence(self, query: Any, /) -> Evidence: ...


def gather(
    subjects: Sequence[Subject],
    enrol: Callable[[Sequence[Any]], Enrolled],
    *,
    seed: int,
    on_writer: Callable[[], None] = lambda: None,
    draws: int = 3,
    most_queries: int = 10,
) -> list[Trials]:
    """Each subject's. One seed gives the same episodes under any `enrol`, so that they compare."""

    def rehearse(number: int) -> Trials:
        on_writer()
        subject, random = subjects[number], np.random.default_rng([seed, 3, number])
        episodes = []
        for chosen, share in _reference_sets(len(subject.genuine), draws, random):
            references = enrol([(subject.twins or subject.genuine)[n] for n in chosen])
            rest = [each for n, each in enumerate(subject.genuine) if n not in chosen]
            for pool in (rest, subject.forged):
                queries = [pool[n] for n in random.permutation(len(pool))[:most_queries]]
                values, baselines, cases, cautions, drifts, leniencies, plainness = map(
                    np.array, zip(*map(references.evidence, queries), strict=True)
                )
                episodes.append(
                    Trials(
                        values - np.interp(len(chosen), COUNTS, TRUST) * baselines,
                        np.full(len(queries), pool is rest),
                        np.full(len(queries), subject.weight * share / len(queries)),
                        cases,
                        np.full(len(queries), len(chosen)),
                        cautions + drifts,
                        leniencies,
                        plainness,
                    )
                )
        return Trials.join(episodes)

    return thread_map(rehearse, range(len(subjects)))


def _reference_sets(
    total: int, draws: int, random: np.random.Generator
) -> Iterator[tuple[list[int], float]]:
    """Half the weight goes to signatures of one sitting, as users enrol, so that drift counts."""
    for count in COUNTS.tolist():
        if count < total:
            yield list(range(count)), 0.25
            yield list(range(total - count, total)), 0.25
            for _ in range(draws):
                yield random.choice(total, count, replace=False).tolist(), 0.5 / draws
