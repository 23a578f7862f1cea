"""Explains the default method's score for a pen signature."""

import numpy as np
from numpy.typing import NDArray

from paraph.ink.channels import Channels
from paraph.ink.courses import RATE
from paraph.ink.filters import filtered, gaussian
from paraph.ink.motion import STRIDE, Motion, motion
from paraph.methods.default.evidence import FLOORS, LEAST_SIZE_CHANGE, TERMS, References, terms_of
from paraph.methods.explanation import Explanation, Ink, Signal, contributions
from paraph.methods.scoring import Scorer
from paraph.methods.verdict import Verdict
from paraph.signature import Trajectory

_Floats = NDArray[np.float64]

_ASPECTS = {
    "layout": "shape",
    "foreign layout": "shape",
    "size": "shape",
    "movement": "rhythm",
    "nearest reference": "rhythm",
    "pressure pattern": "pressure",
    "pressure change": "pressure",
    "pressure level": "pressure",
    "tilt": "tilt",
    "pauses": "duration",
}
_SMOOTHING = gaussian(2.0)
# With one reference, the signer's variation is unknown, and this is a usual one.
_USUAL_DEPARTURE = 0.25


def explain(
    verdict: Verdict,
    signature: Trajectory,
    references: References,
    scorer: Scorer,
    shared: Channels,
) -> Explanation:
    aspects = [
        _ASPECTS.get(term) if has else None
        for term, has in zip(TERMS, terms_of(shared), strict=True)
    ]
    if not shared.time:  # played at one speed, a movement is only its shape
        aspects = ["shape" if aspect == "rhythm" else aspect for aspect in aspects]
    usual, count = references.usual.copy(), len(references.motions)
    if count == 1:
        usual[: len(FLOORS) + 1] = np.log([*FLOORS, LEAST_SIZE_CHANGE])
    start, added = contributions(scorer, np.array(references.evidence(signature)), usual, aspects)

    query, aligner = motion(signature, timed=shared.time), references.aligner
    _, (distances, _), departures = aligner.measure(query)
    paths, nearest = aligner.paths(query), int(distances.argmin())
    own = np.full(len(departures), _USUAL_DEPARTURE)
    if count > 1:
        own = np.mean([_along(paths[n], aligner.held_out(n)[2]) for n in range(count)], axis=0)
    departure = filtered(departures, _SMOOTHING) / filtered((own + own.mean()) / 2, _SMOOTHING)

    signals = {}
    for name, read in (("speed", _speed), ("pressure", _pressure)):
        if shared.time and (name == "speed" or shared.pressure):
            theirs = [_along(p, read(m)) for p, m in zip(paths, references.motions, strict=True)]
            seconds = np.arange(len(departure)) * STRIDE / RATE
            signals[name] = Signal(seconds, read(query), np.min(theirs, 0), np.max(theirs, 0))
    drawn = _ink(query, departure), _ink(references.motions[nearest], None)
    return Explanation(verdict, start, added, nearest, *drawn, signals)


def _along(path: NDArray[np.intp], values: _Floats) -> _Floats:
    """A reference's values at each frame of the query."""
    return np.asarray(np.bincount(path[:, 0], values[path[:, 1]]) / np.bincount(path[:, 0]))


def _speed(motion: Motion) -> _Floats:
    """In the signature's own radii a second."""
    return np.asarray(np.abs(np.diff(motion.place, append=motion.place[-1])) * RATE / STRIDE)


def _pressure(motion: Motion) -> _Floats:
    """Over its mean."""
    assert motion.pressure is not None
    level = motion.pressure[:, -1]
    return np.asarray(level - level.mean() + 1)


def _ink(motion: Motion, departure: _Floats | None) -> Ink:
    down = motion.contact[::STRIDE] > 0.5
    return Ink(motion.place, down & np.append(down[1:], False), departure)
