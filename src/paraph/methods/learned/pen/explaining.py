"""What an explanation shows of a pen signature."""

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.channels import Channels
from paraph.ink.filters import filtered, gaussian
from paraph.ink.motion import STRIDE, Motion
from paraph.ink.timing import RATE
from paraph.methods.learned.matcher import Details
from paraph.methods.learned.pen.aligning import along
from paraph.methods.learned.pen.blending import Departures
from paraph.methods.learned.pen.evidence import Reading
from paraph.methods.learned.pen.terms import TERMS, terms_of
from paraph.signature import Trajectory
from paraph.verification.explanation import Ink, Signal

_ASPECTS = {
    "layout": "shape",
    "foreign layout": "shape",
    "size": "shape",
    "shape of slow writing": "shape",
    "movement": "rhythm",
    "unusual movement": "rhythm",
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


def details(signature: Trajectory, references: Reading, shared: Channels) -> Details:
    aspects = [
        _ASPECTS.get(term) if has else None
        for term, has in zip(TERMS, terms_of(shared), strict=True)
    ]
    if not shared.time:  # played at one speed, a movement is only its shape
        aspects = ["shape" if aspect == "rhythm" else aspect for aspect in aspects]
    typical, count, settings = (
        references.baseline.copy(),
        len(references.motions),
        references.settings,
    )
    if count == 1:
        least = np.log([*settings.floors, settings.least_size_change, settings.floors[0]])
        typical[: len(least)] = least

    (query, found), aligner = references.measure(signature), references.aligner
    departures = _by_frame(found)
    paths, nearest = aligner.paths(query), int(found.distances[0].argmin())
    own = np.full(len(departures), _USUAL_DEPARTURE)
    if count > 1:
        own = np.mean(list(map(along, paths, map(_by_frame, aligner.held_out()))), axis=0)
    departure = filtered(departures, _SMOOTHING) / filtered((own + own.mean()) / 2, _SMOOTHING)

    signals = {}
    for name, read in (("speed", _speed), ("pressure", _pressure)):
        if shared.time and (name == "speed" or shared.pressure):
            theirs = [along(p, read(m)) for p, m in zip(paths, references.motions, strict=True)]
            seconds = np.arange(len(departure)) * STRIDE / RATE
            signals[name] = Signal(seconds, read(query), np.min(theirs, 0), np.max(theirs, 0))
    drawn = _ink(query, departure), _ink(references.motions[nearest], None)
    return Details(aspects, typical, nearest, *drawn, signals)


def _by_frame(found: Departures) -> Floats:
    return np.asarray(np.linalg.norm(found.differences, axis=1), np.float64)


def _speed(motion: Motion) -> Floats:
    """In the signature's own radii a second."""
    return np.asarray(np.abs(np.diff(motion.place, append=motion.place[-1])) * RATE / STRIDE)


def _pressure(motion: Motion) -> Floats:
    """Over its mean."""
    assert motion.pressure is not None
    level = motion.pressure[:, -1]
    return np.asarray(level - level.mean() + 1)


def _ink(motion: Motion, departure: Floats | None) -> Ink:
    down = motion.contact[::STRIDE] > 0.5
    return Ink(motion.place, down & np.append(down[1:], False), departure)
