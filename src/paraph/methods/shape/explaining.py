"""Explains the default method's score for a scan."""

import numpy as np
from numpy.typing import NDArray

from paraph.ink.paper.figure import nearest_of
from paraph.methods.explanation import Explanation, Ink, contributions
from paraph.methods.scoring import Scorer
from paraph.methods.shape.evidence import FLOORS, TERMS, Shape, Shapes
from paraph.methods.verdict import Verdict
from paraph.signature import Signature

_ASPECTS = {"foreign shape": "shape", "strokes": "shape"}
# With one reference, the signer's variation is unknown, and these are usual ones.
_USUAL = {"strokes": 0.7, "missing ink": 0.8}


def explain(verdict: Verdict, signature: Signature, shapes: Shapes, scorer: Scorer) -> Explanation:
    comparison, lone = shapes.compare(signature), len(shapes.shapes) == 1
    aspects: list[str | None] = [_ASPECTS.get(term, term) for term in TERMS]
    if comparison.shading is None:
        aspects[TERMS.index("ink weight")] = None
    usual = np.log(FLOORS) if lone else shapes.usual
    start, added = contributions(scorer, shapes.evidence(comparison), usual, aspects)

    own = _USUAL if lone else dict(zip(TERMS, np.exp(usual), strict=True))
    nearest = comparison.nearest
    query = _ink(comparison.query, shapes.departures(comparison.strokes) / own["strokes"])
    missing = comparison.pairings[nearest].missing / own["missing ink"]
    return Explanation(verdict, start, added, nearest, query, _ink(shapes.shapes[nearest], missing))


def _ink(shape: Shape, at_keys: NDArray[np.floating]) -> Ink:
    places = shape.figure.places
    return Ink(places, None, at_keys[nearest_of(places, shape.target.places)].astype(np.float64))
