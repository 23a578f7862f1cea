"""Tells a second picture of one signing from a second signing, which no hand repeats so exactly."""

import cmath

import numpy as np
from numpy.typing import NDArray

from paraph.ink.paper.figure import Figure, Portrait, best_turn, nearest_of
from paraph.ink.paper.ridges import Points

_LEAST_CORRELATION = 0.8
_SAMPLES, _ROUNDS = 250, 8
# This share of one's ink must lie so near the other's, in radii.
_SHARE, _NEAR = 0.8, 0.012
# Narrower figures than this resemble each other more, and must lie nearer in proportion.
_BROAD, _LEAST_BREADTH = 0.25, 0.6


def is_copy(query: Portrait, original: Portrait) -> bool:
    """However shifted, scaled, turned, stretched or saved."""
    angle, correlation = best_turn(query.harmonics, original.harmonics, 0.0)
    turned = query.figure.mapped(cmath.rect(1, angle))
    return correlation > _LEAST_CORRELATION and overlies(turned, original.figure)


def overlies(moved: Figure, original: Figure) -> bool:
    """Whether a small affine map lays one figure exactly on the other."""
    for done in range(_ROUNDS):
        places, across, apart = _offsets(moved, original)
        if (usual := float(np.median(np.abs(apart)))) > _NEAR * (1 + 6 / 3**done):
            return False  # a copy would have closed in by now
        basis = np.column_stack([np.ones(len(places)), places.real, places.imag])
        weights = 1 / np.hypot(1, apart / (2 * usual + 1e-4))
        design = np.hstack([basis * across.real[:, None], basis * across.imag[:, None]])
        change = np.linalg.lstsq(design * weights[:, None], apart * weights, rcond=1e-2)[0]
        moved = moved.moved(*(change[:3] + 1j * change[3:]))
    # Squashed flat, any figure lies on a line of the other.
    if _breadth(moved) < _LEAST_BREADTH * _breadth(original):
        return False
    near = _NEAR * min(_breadth(original) / _BROAD, 1)
    both = (_offsets(moved, original), _offsets(original, moved))
    return min(float(np.quantile(np.abs(apart), _SHARE)) for _, _, apart in both) < near


def _breadth(figure: Figure) -> float:
    """The deviation across the figure's long axis."""
    return float(
        np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(figure.places.real, figure.places.imag))[0]))
    )


def _offsets(figure: Figure, other: Figure) -> tuple[Points, Points, NDArray[np.float64]]:
    """Some places, each with the direction and the distance to the other's nearest stroke."""
    stride = len(figure.places) // _SAMPLES + 1
    places = figure.places[::stride].copy()
    nearest = nearest_of(places, other.places)
    across = 1j * np.sqrt(other.axes[nearest])
    offsets = other.places[nearest] - places
    beyond_an_end = np.abs(offsets) > 4 * other.step + 2 * np.abs((offsets / across).real)
    across[beyond_an_end] = offsets[beyond_an_end] / np.abs(offsets[beyond_an_end])
    return places, across, (offsets / across).real
