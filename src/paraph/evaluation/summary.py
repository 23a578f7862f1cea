"""Turns trials into the figures of an evaluation. Error rates here are percentages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from paraph.evaluation.contest import Contest, ErrorRates, WriterRates
from paraph.evaluation.corpus import Corpus, Failure
from paraph.evaluation.protocols import Kind, Protocol
from paraph.evaluation.trials import Trial
from paraph.verification import Method


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found. `skilled` or `random` is None without forgeries of that kind.

    `by_writer` is against skilled forgeries if there are any, and puts the worst writer first.
    `not_enrolled` has an entry for each draw in which a writer could not be enrolled.
    """

    corpus: str
    method: str
    protocol: str
    draws: int
    seed: int
    fitted_on_corpus: bool
    writers: int
    signatures: int
    trial_counts: dict[str, int]
    skilled: ErrorRates | None
    random: ErrorRates | None
    by_writer: Sequence[WriterRates] = field(repr=False)
    unreadable: Sequence[Failure]
    not_enrolled: Sequence[Failure]
    ignored: Sequence[str] = field(repr=False)
    trials: Sequence[Trial] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the single trials, ready for JSON."""
        figures = asdict(replace(self, trials=()))
        del figures["trials"]
        return figures


def summarise(
    corpus: Corpus,
    method: Method,
    protocol: Protocol,
    seed: int,
    trials: list[Trial],
    not_enrolled: list[Failure],
) -> Evaluation:
    calibrated = bool(getattr(method, "calibrated", False))
    counts = Counter(trial.kind for trial in trials)
    kinds: tuple[Kind, ...] = ("skilled", "random")
    contests = {kind: Contest(trials, kind) for kind in kinds if counts[kind]}
    contests = {kind: contest for kind, contest in contests.items() if contest.by_writer}
    rates = {kind: contest.rates(seed, calibrated) for kind, contest in contests.items()}
    hardest = next(iter(contests.values()), None)
    return Evaluation(
        corpus=corpus.name,
        method=method.name,
        protocol=str(protocol),
        draws=protocol.draws,
        seed=seed,
        fitted_on_corpus=corpus.name in getattr(method, "fitted_on", ()),
        writers=len(corpus.writers),
        signatures=sum(len(writer.genuine) + len(writer.forged) for writer in corpus.writers),
        trial_counts={kind: counts[kind] for kind in ("genuine", *kinds)},
        skilled=rates.get("skilled"),
        random=rates.get("random"),
        by_writer=hardest.by_writer if hardest else (),
        unreadable=corpus.unreadable,
        not_enrolled=tuple(not_enrolled),
        ignored=corpus.ignored,
        trials=tuple(trials),
    )
