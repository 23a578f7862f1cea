"""What the review band costs and saves under first-5, as Markdown.

Each corpus is scored by a model trained without it, and its band is chosen without it too: where
the other corpora use least of the budgets of 2% rejected outright and 20% of forgeries in review.
"""

import numpy as np
from accuracy import headings, row
from held_out import JAPANESE, SIGCOMP, TASK_1, TASK_2, left_out
from held_out_scans import CEDAR, SCANNED, corpus
from held_out_scans import left_out as without_scans

import paraph

_CHOOSING = (TASK_2, TASK_1, SIGCOMP, CEDAR)
_CANDIDATES = np.arange(-20, 1) / 10
_BUDGETS = np.array([2, 20])


def costs(trials, reject_below: float) -> np.ndarray:
    """The percent of genuine signatures that are rejected, and of forgeries that go to review."""
    rejected = [t.score < reject_below for t in trials if t.kind == "genuine"]
    reviewed = [reject_below <= t.score < t.threshold for t in trials if t.kind == "skilled"]
    return 100 * np.array([np.mean(rejected), np.mean(reviewed)])


def table(trials: dict) -> None:
    headings("Corpus", "Band from", "Genuine in review", "Genuine rejected", "Forgeries in review")
    for name, own in trials.items():
        others = [trials[other] for other in _CHOOSING if other != name]
        chosen = min(_CANDIDATES, key=lambda c: np.max([costs(t, c) / _BUDGETS for t in others]))
        rejected, reviewed = costs(own, chosen)
        refused = 100 * np.mean([not t.accepted for t in own if t.kind == "genuine"])
        row(name, *(f"{each:.1f}" for each in (chosen, refused - rejected, rejected, reviewed)))


if __name__ == "__main__":
    methods = {name: left_out(name) for name in (TASK_2, TASK_1, SIGCOMP, JAPANESE)}
    methods |= {name: without_scans(name) for name in SCANNED}
    table({name: paraph.evaluate(corpus(name), method=m).trials for name, m in methods.items()})
