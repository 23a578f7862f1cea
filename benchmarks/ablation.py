"""What each part of the default method is worth, with five references and the corpus left out.

Each row refits the weights of the evidence without one part. Cells are EER % / Cllr, over the
episodes that training itself would draw: half from one sitting, and half at random.
"""

from functools import partial

import numpy as np
from accuracy import headings, row
from held_out import TESTED, corpus, left_out, training_corpora

from paraph.evaluation.rates import Ranking
from paraph.methods.learned.calibration import bounded
from paraph.methods.learned.pen.evidence import Reading
from paraph.methods.learned.pen.terms import CASES, TERMS, terms_of
from paraph.training.calibration import regress_terms
from paraph.training.descriptor import untrained
from paraph.training.episodes import Trials, gather
from paraph.training.subjects import subjects_of

REMOVALS = {
    "The blend of references": ["movement", "unusual movement", "shape of slow writing"],
    "The signer's own metric": ["unusual movement"],
    "Shape for slow writing": ["shape of slow writing"],
    "The nearest reference": ["nearest reference"],
    "Layout": ["layout", "foreign layout"],
    "Pressure pattern and change": ["pressure pattern", "pressure change"],
    "Pressure level": ["pressure level"],
    "Tilt": ["tilt"],
    "Size": ["size"],
    "Pauses": ["pauses"],
    "The signer's pace and steadiness": [name for name in TERMS if name.endswith("the signer")],
}


def column(name: str) -> list[str]:
    model = left_out(name)
    sides = (
        [s for each in training_corpora(name) for s in subjects_of(each)],
        subjects_of(corpus(name)),
    )

    def trials(descriptor):
        descriptors = model.matcher.descriptors._replace(timed=descriptor)
        enrol = partial(Reading, descriptors, model.matcher.settings, timed=True)
        found = (Trials.join(gather(subjects, enrol, seed=0)) for subjects in sides)
        return [each.where(each.references == 5) for each in found]

    def figures(training, test, removed=()):
        terms = terms_of(CASES[np.bincount(test.case).argmax()]) & ~np.isin(list(TERMS), removed)
        weights = regress_terms(training, terms)
        raw = test.evidence @ (weights[:-1] * terms) + weights[-1]
        scores, own = np.vectorize(bounded)(raw, model.calibration.bound), test.is_genuine
        curve = Ranking(scores[own], scores[~own]).curve(test.weight[own], test.weight[~own])
        costs = np.log2(1 + 10 ** np.where(own, -scores, scores))
        return f"{100 * curve.equal_error_rate:.1f} / {np.average(costs, weights=test.weight):.3f}"

    learned = trials(model.matcher.descriptors.timed)
    unlearned = trials(untrained(np.random.default_rng(0)))
    return [
        figures(*learned),
        figures(*unlearned),
        *(figures(*learned, r) for r in REMOVALS.values()),
    ]


if __name__ == "__main__":
    headings("Without", *TESTED)
    labels = ["Nothing", "Training the descriptor", *REMOVALS]
    for cells in zip(labels, *map(column, TESTED), strict=True):
        row(*cells)
