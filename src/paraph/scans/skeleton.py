"""Traced writing at a standard place and size, which can be turned, slanted and thinned."""

import hashlib
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from paraph._support.arrays import Floats, Indices, Points, Singles
from paraph._support.caching import per_signature
from paraph._support.compiling import kernel
from paraph.ink.rendering import on_paper
from paraph.scans.finding import handwriting_of
from paraph.scans.tracing import BLANK, Tracing, trace
from paraph.signature import Scan, Signature

_LEAST_POINTS, _MOST_POINTS, _MOST_KEYS, _GAP = 20, 3000, 640, 0.055
# A program's line is nowhere much lighter than usual. Crossings make any line heavier.
_EVEN = 0.92
_RINGS, _RING_WIDTH, _BLUR = np.linspace(0.15, 2, 7), 0.22, 0.16
_ORDERS = np.arange(-14, 15)
_DAMPING = np.exp(-0.5 * (_ORDERS * _BLUR / np.maximum(np.tile(_RINGS, 3), 0.3)[:, None]) ** 2)
HARMONICS_SHAPE = _DAMPING.shape
_ANGLES = np.radians(np.arange(-35, 35.1))
_PHASES = np.exp(1j * _ORDERS[:, None] * _ANGLES)


class Skeleton(NamedTuple):
    """As a `Tracing`, but centred on 0 and with a root mean square radius of 1."""

    places: Points
    axes: Points
    weights: Singles
    step: float

    def mapped(self, scale: complex, shear: complex = 0, shift: complex = 0) -> "Skeleton":
        """Under z -> scale z + shear conj(z) + shift."""
        along = scale**2 * self.axes + 2 * scale * shear + shear**2 * self.axes.conj()
        places = scale * self.places + shear * self.places.conj() + shift
        return Skeleton(places, along / np.abs(along), self.weights, self.step * abs(scale))

    def moved(self, shift: complex, by_x: complex, by_y: complex) -> "Skeleton":
        """With each place moved by `shift + by_x * x + by_y * y`."""
        return self.mapped(1 + (by_x - 1j * by_y) / 2, (by_x + 1j * by_y) / 2, shift)


class Inking(NamedTuple):
    """How the writing lies in its picture.

    `shading` is how heavy the ink is around each key point, as a rank from 0 to 1, or None for a
    line that a program drew evenly. `depth` is the usual darkness, and `radius` is in pixels.
    """

    shading: Floats | None = None
    depth: float = 1.0
    radius: float = 1.0


class ShapeFeatures(NamedTuple):
    """What methods need of a signature's shape.

    `harmonics` is the ink around the centre as Fourier series, by [ring, order], of length 1 in
    all; a turn only changes each order's phase. `keys` are places that cover the skeleton.
    """

    skeleton: Skeleton
    harmonics: Points
    keys: Indices
    inking: Inking

    def quarter_turned(self, quarters: int) -> "ShapeFeatures":
        harmonics = turned(self.harmonics, quarters * math.pi / 2)
        return self._replace(skeleton=self.skeleton.mapped(1j**quarters), harmonics=harmonics)


_tracings: "WeakKeyDictionary[Signature, Tracing]" = WeakKeyDictionary()


def tracing_of(signature: Signature) -> Tracing:
    """Of a picture's handwriting, or of a pen signature that holds ink, which is drawn first."""
    if (known := _tracings.get(signature)) is None:
        picture = handwriting_of(signature) if isinstance(signature, Scan) else on_paper(signature)
        known = _tracings[signature] = BLANK if picture is None else trace(picture)
    return known


def know_tracing(scan: Scan, *parts: Any) -> None:
    """Take the parts of a `Tracing` that was kept, in place of lifting the scan again."""
    _tracings[scan] = Tracing(*parts)


@cache
def tracer_version() -> bytes:
    """Changes with any code or network that finds, lifts or traces handwriting."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("weights/*.onnx")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()[:8]


def leaves_a_trace(signature: Signature) -> bool:
    """A movement may be all taps, of which nothing counts as ink."""
    return len(tracing_of(signature).places) >= _LEAST_POINTS


@per_signature
def shape_features(signature: Signature) -> ShapeFeatures:
    """The signature must leave a trace."""
    places, axes, weights, step, _, depth = tracing_of(signature)
    stride = math.ceil(len(places) / _MOST_POINTS)
    places = places[::stride] - places.mean()
    radius = math.sqrt(np.vdot(places, places).real / len(places))
    skeleton = Skeleton(
        places / radius, axes[::stride].copy(), weights[::stride], step * stride / radius
    )
    keys = spaced(skeleton, _GAP)
    inking = Inking(_shading(skeleton, keys), depth, radius)
    return ShapeFeatures(skeleton, _harmonics(skeleton), keys, inking)


def _shading(skeleton: Skeleton, keys: Indices) -> Floats | None:
    owners = nearest_of(skeleton.places, skeleton.places[keys])
    means = np.bincount(owners, skeleton.weights) / np.bincount(owners)
    lightest, usual = np.percentile(means, [10, 60])
    if lightest > _EVEN * usual:
        return None
    return np.asarray(means.argsort().argsort() / len(means))


def _harmonics(skeleton: Skeleton) -> Points:
    series = _series(skeleton.places[::3].copy(), skeleton.axes[::3].copy()) * _DAMPING
    return np.asarray(series / np.linalg.norm(series))


def turned(series: Points, angle: float) -> Points:
    return np.asarray(series * np.exp(1j * _ORDERS * angle))


def best_turn(series: Points, target: Points, reluctance: float) -> tuple[float, float]:
    """The angle that makes two `harmonics` most alike, and their correlation then."""
    alike = np.einsum("m,ma->a", (series * target.conj()).sum(axis=0), _PHASES).real
    best = (alike - reluctance * _ANGLES**2).argmax()
    return float(_ANGLES[best]), float(alike[best])


def spaced(skeleton: Skeleton, gap: float) -> Indices:
    """Places at least `gap` apart that cover the skeleton; further apart if they would be many."""
    while len(chosen := _spaced(skeleton.places, gap)) > _MOST_KEYS:
        gap *= 1.15
    return chosen


@kernel
def _spaced(places: Points, gap: float) -> Indices:
    chosen, count = np.empty(len(places), np.intp), 0
    for i in range(len(places)):
        for k in range(count - 1, -1, -1):
            apart = places[i] - places[chosen[k]]
            if apart.real**2 + apart.imag**2 < gap**2:
                break
        else:
            chosen[count] = i
            count += 1
    return chosen[:count]


@kernel
def _series(places: Points, axes: Points) -> Points:
    series = np.zeros(HARMONICS_SHAPE, np.complex128)
    powers = np.empty(len(_ORDERS), np.complex128)
    for i in range(len(places)):
        radius = abs(places[i])
        outward = places[i] / radius if radius else 1 + 0j
        powers[0] = outward.conjugate() ** (len(_ORDERS) // 2)
        for order in range(1, len(powers)):
            powers[order] = powers[order - 1] * outward
        relative = axes[i] * outward.conjugate() ** 2
        for ring in range(len(_RINGS)):
            weight = math.exp(-0.5 * ((radius - _RINGS[ring]) / _RING_WIDTH) ** 2)
            for kind, part in enumerate((1.0, relative.real, relative.imag)):
                for order in range(len(powers)):
                    series[kind * len(_RINGS) + ring, order] += weight * part * powers[order]
    return series


@kernel
def nearest_of(places: Points, others: Points) -> Indices:
    """For each place, the number of the nearest of the others."""
    nearest = np.zeros(len(places), np.intp)
    for i in range(len(places)):
        least = np.inf
        for j in range(len(others)):
            apart = places[i] - others[j]
            square = apart.real**2 + apart.imag**2
            if square < least:
                least, nearest[i] = square, j
    return nearest
