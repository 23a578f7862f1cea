"""Which signatures enrol a writer, and which are then tested."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from paraph.errors import ArgumentError
from paraph.evaluation.corpus import Writer
from paraph.limits import MAX_REFERENCES
from paraph.verification import Verdict

Kind = Literal["genuine", "skilled", "random"]

_RANDOM_DRAWS = 10
# Without a cap, the random forgeries would grow with the square of the number of writers.
_MOST_RANDOM_FORGERIES = 100
_MOST_OTHERS = 10
_CONFIDENT = 1.0


class Pick(NamedTuple):
    """A signature, by the index of its writer and its index among their genuine or forged ones."""

    kind: Kind
    writer: int
    number: int


@dataclass(frozen=True)
class Protocol:
    selection: str
    references: int

    @staticmethod
    def parse(name: str) -> "Protocol":
        found = re.fullmatch(
            r"(first|random|confirmed|unconfirmed)-([0-9]{1,9})", str(name).lower()
        )
        if not found or not 1 <= int(found[2]) <= MAX_REFERENCES:
            raise ArgumentError(
                f"unknown protocol {name!r}; expected first-N, random-N, "
                "confirmed-N or unconfirmed-N, such as first-5, "
                f"with N from 1 to {MAX_REFERENCES}"
            )
        return Protocol(found[1], int(found[2]))

    @property
    def draws(self) -> int:
        return _RANDOM_DRAWS if self.selection == "random" else 1

    @property
    def learns(self) -> bool:
        return self.selection in ("confirmed", "unconfirmed")

    def lesson(self, kind: Kind, verdict: Verdict) -> bool:
        """Whether a query is learned: if it is confirmed as genuine, or else if it scores high."""
        if self.selection == "confirmed":
            return kind == "genuine"
        return verdict.accepted and verdict.score >= _CONFIDENT

    def __str__(self) -> str:
        return f"{self.selection}-{self.references}" if self.references else self.selection

    def split(
        self, writers: Sequence[Writer], claimed: int, random: np.random.Generator
    ) -> tuple[list[int], list[Pick]]:
        """One draw for one writer: the numbers of their references, and the queries."""
        count = len(writers[claimed].genuine)
        order = random.permutation(count) if self.selection == "random" else np.arange(count)
        references = sorted(order[: self.references].tolist())
        queries = [Pick("genuine", claimed, n) for n in range(count) if n not in references]
        queries += [Pick("skilled", claimed, n) for n in range(len(writers[claimed].forged))]

        strangers = min(len(writers) - 1, _MOST_RANDOM_FORGERIES)
        for drawn in sorted(random.choice(len(writers) - 1, strangers, replace=False).tolist()):
            other = drawn + (drawn >= claimed)
            if available := len(writers[other].genuine):
                queries.append(Pick("random", other, int(random.integers(available))))
        return references, _interleaved(queries) if self.learns else queries


def _interleaved(queries: Sequence[Pick]) -> list[Pick]:
    """Each kind in its own order, spread evenly over one span of time."""
    counts, seen, times = Counter(pick.kind for pick in queries), Counter[Kind](), {}
    for pick in queries:
        seen[pick.kind] += 1
        times[pick] = (seen[pick.kind] - 0.5) / counts[pick.kind]
    return sorted(queries, key=times.__getitem__)


def untested_others(
    writers: Sequence[Writer], queries: Sequence[Pick], random: np.random.Generator
) -> list[Pick]:
    """For methods that train on other people: a second signature of some of the random forgers."""
    tested = [pick for pick in queries if pick.kind == "random"]
    tested = [pick for pick in tested if len(writers[pick.writer].genuine) > 1]
    chosen = [tested[index] for index in random.permutation(len(tested))[:_MOST_OTHERS]]
    return [p._replace(number=(p.number + 1) % len(writers[p.writer].genuine)) for p in chosen]
