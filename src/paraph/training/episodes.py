"""Rehearses enrolling and verifying on training writers, to gather labelled evidence."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.methods.scoring import COUNTS, trust
from paraph.threads import thread_map
from paraph.training.subjects import Subject

_Floats = NDArray[np.float64]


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


class Enrolled(Protocol):
    """References whose `usual` is their evidence against each other."""

    @property
    def usual(self) -> _Floats: ...

    def judge(self, query: Any) -> tuple[ArrayLike, int]:
        """The evidence on a query, and its case."""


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
                evidence, cases = zip(*map(references.judge, queries), strict=True)
                episodes.append(
                    Trials(
                        np.array(evidence) - trust(len(chosen)) * references.usual,
                        np.full(len(queries), pool is rest),
                        np.full(len(queries), subject.weight * share / len(queries)),
                        np.array(cases),
                        np.full(len(queries), len(chosen)),
                    )
                )
        return Trials.join(episodes)

    return thread_map(rehearse, range(len(subjects)))


def _reference_sets(
    total: int, draws: int, random: np.random.Generator
) -> Iterator[tuple[list[int], float]]:
    """Half the weight goes to signatures of one sitting, as users enrol, so that drift counts."""
    for count in COUNTS:
        if count < total:
            yield list(range(count)), 0.25
            yield list(range(total - count, total)), 0.25
            for _ in range(draws):
                yield random.choice(total, count, replace=False).tolist(), 0.5 / draws
