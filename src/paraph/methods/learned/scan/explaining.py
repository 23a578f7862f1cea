"""What an explanation shows of a scan."""

import numpy as np
from numpy.typing import NDArray

from paraph.methods.learned.matcher import Details
from paraph.methods.learned.scan.evidence import TERMS, Case, Shape, Shapes
from paraph.scans.skeleton import nearest_of
from paraph.signature import Signature
from paraph.verification.explanation import Ink

_ASPECTS = {"foreign shape": "shape", "strokes": "shape"}
# With one reference, the signer's variation is unknown, and these are usual ones.
_USUAL = {"strokes": 0.7, "missing ink": 0.8}


def details(signature: Signature, shapes: Shapes) -> Details:
    comparison, lone = shapes.compare(signature), len(shapes.shapes) == 1
    aspects: list[str | None] = [_ASPECTS.get(term, term) for term in TERMS]
    if shapes.case(signature) is not Case.SHADED:
        aspects[TERMS.index("ink weight")] = None
    typical = np.log(shapes.settings.floors) if lone else shapes.baseline

    own = _USUAL if lone else dict(zip(TERMS, np.exp(typical), strict=True))
    nearest = comparison.nearest
    query = _ink(comparison.query, shapes.metric.lengths(comparison.strokes) / own["strokes"])
    missing = comparison.pairings[nearest].missing / own["missing ink"]
    return Details(aspects, typical, nearest, query, _ink(shapes.shapes[nearest], missing), {})


def _ink(shape: Shape, at_keys: NDArray[np.floating]) -> Ink:
    places = shape.skeleton.places
    return Ink(places, None, at_keys[nearest_of(places, shape.target.places)].astype(np.float64))
