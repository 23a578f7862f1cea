"""The default method's error rates on writers that its weights have not seen, as Markdown."""

from collections.abc import Callable
from functools import partial

import numpy as np
from held_out import TESTED, corpus, left_out
from nuisances import resampled_by_stroke, turned, without

import paraph
from paraph.evaluation.rates import equal_error_rate
from paraph.simulation.devices import as_in_browser, resampled

Change = Callable[[paraph.Trajectory], paraph.Trajectory]

POSITION_AND_TIME = ("pressure", "azimuth", "altitude", "device")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def headings(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rate_headings() -> None:
    rates = ("Global EER", "Per-writer EER", "FAR", "FRR", "Cllr / min", "Random FAR", "Refused")
    headings("Corpus", "Protocol", *rates)


def rate_cells(result: paraph.Evaluation) -> list[str]:
    rates, (low, high) = result.skilled, result.skilled.global_eer_interval
    return [
        f"{rates.global_eer_percent:.2f} [{low:.1f}, {high:.1f}]",
        f"{rates.per_writer_eer_percent:.2f}",
        f"{rates.false_accept_percent:.1f}",
        f"{rates.false_reject_percent:.1f}",
        f"{rates.cllr:.2f} / {rates.min_cllr:.2f}",
        f"{result.random.false_accept_percent:.2f}",
        f"{len(result.not_enrolled)} of {result.writers * result.draws}",
    ]


def error_rates() -> None:
    rate_headings()
    for name in TESTED:
        for protocol in ("first-1", "first-3", "first-5", "random-5"):
            result = paraph.evaluate(corpus(name), method=left_out(name), protocol=protocol)
            row(name, protocol, *rate_cells(result))


def first_five(name, model, on_queries: Change, on_references: Change, **options) -> str:
    """Global EER, FAR and FRR, over the writers who have forgeries and can be enrolled."""
    genuine, forged = [], []
    for writer in corpus(name).writers:
        try:
            template = paraph.enroll(
                map(on_references, writer.genuine[:5]), method=model, **options
            )
        except paraph.EnrolmentError:
            continue
        for found, queries in ((genuine, writer.genuine[5:]), (forged, writer.forged)):
            found += [(v.score, v.accepted) for v in template.verdicts(map(on_queries, queries))]
    (own, passed), (foreign, slipped) = np.transpose(genuine), np.transpose(forged)
    rates = equal_error_rate(own, foreign), slipped.mean(), 1 - passed.mean()
    return " / ".join(f"{100 * rate:.1f}" for rate in rates)


def conditions(models: dict[str, paraph.PenModel]) -> None:
    def same(signature):
        return signature

    def lacking(*names):
        return lambda signature: without(signature, *names)

    browser = partial(as_in_browser, random=np.random.default_rng(0))
    on_queries = {
        "at 60 Hz": partial(resampled_by_stroke, rate=60),
        "at 60 Hz, losing the ends of strokes": partial(resampled, rate=60),
        "at 240 Hz": partial(resampled, rate=240),
        "turned by 15 degrees": partial(turned, degrees=15),
        "without the device's name": lacking("device"),
        "without pressure": lacking("pressure"),
        "without tilt": lacking("azimuth", "altitude"),
        "with position and time only": lacking(*POSITION_AND_TIME),
        "without time": lacking("t"),
        "from a simulated browser": browser,
    }
    on_both = {
        "with position and time only": lacking(*POSITION_AND_TIME),
        "from a simulated browser": browser,
        "with position only": lacking("t", *POSITION_AND_TIME),
    }
    cases = [("As recorded", same, same, {})]
    cases += [(f"Queries {label}", change, same, {}) for label, change in on_queries.items()]
    cases += [(f"All {label}", change, change, {}) for label, change in on_both.items()]
    cases += [
        (f"`false_accept_rate={rate}`", same, same, {"false_accept_rate": rate})
        for rate in (0.05, 0.01)
    ]
    headings("EER / FAR / FRR under first-5", *models)
    for label, *changes, options in cases:
        row(label, *(first_five(*each, *changes, **options) for each in models.items()))


if __name__ == "__main__":
    held_out = {name: left_out(name) for name in TESTED}
    error_rates()
    conditions(held_out)
