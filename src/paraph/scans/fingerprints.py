"""Tells a second picture of one signing from a second signing, which no hand repeats so exactly."""

import cmath
import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats, Points
from paraph.scans.skeleton import (
    HARMONICS_SHAPE,
    Inking,
    ShapeFeatures,
    Skeleton,
    best_turn,
    leaves_a_trace,
    nearest_of,
    shape_features,
)
from paraph.signature import Signature

_LEAST_CORRELATION = 0.8
_MOST_PACKED_POINTS, _MOST_TRIED = 1200, 8
_SAMPLES, _ROUNDS = 250, 8
# This share of one's ink must lie so near the other's, in radii.
_SHARE, _NEAR = 0.8, 0.012
# Narrower skeletons than this resemble each other more, and must lie nearer in proportion.
_BROAD, _LEAST_BREADTH = 0.25, 0.6


def packed(signature: Signature) -> bytes:
    """The shape, for `is_copy` to know it by. It is empty if the signature leaves no trace."""
    if not leaves_a_trace(signature):
        return b""
    skeleton, harmonics, *_ = shape_features(signature)
    stride = len(skeleton.places) // _MOST_PACKED_POINTS + 1
    parts: list[ArrayLike] = [
        [skeleton.step * stride],
        harmonics.ravel(),
        skeleton.places[::stride],
        skeleton.axes[::stride],
    ]
    return np.concatenate(parts).astype("<c8").tobytes()


def is_copy(query: bytes, original: bytes) -> bool:
    """Of two `packed` shapes, however shifted, scaled, turned, stretched or saved."""
    return bool(query and original) and repeats(_unpacked(query), _unpacked(original))


class Originals:
    """Many shapes that another may be a copy of. Only the few likest are tried."""

    def __init__(self, shapes: Mapping[int, ShapeFeatures]) -> None:
        self._shapes = shapes
        # A turn changes only the phases of the harmonics.
        self._spectra = np.abs([each.harmonics.ravel() for each in shapes.values()])

    def copied_by(self, features: ShapeFeatures) -> list[int]:
        """The numbers of those that it repeats, other than itself."""
        if not self._shapes:
            return []
        likeness = dict(
            zip(self._shapes, self._spectra @ np.abs(features.harmonics.ravel()), strict=True)
        )
        likest = sorted(likeness, key=likeness.__getitem__)[-_MOST_TRIED:]
        return [
            n
            for n in likest
            if self._shapes[n] is not features and repeats(features, self._shapes[n])
        ]


def repeats(features: ShapeFeatures, original: ShapeFeatures) -> bool:
    earlier, harmonics, *_ = original
    for facing in map(features.quarter_turned, range(4)):
        angle, correlation = best_turn(facing.harmonics, harmonics, 0.0)
        turned = facing.skeleton.mapped(cmath.rect(1, angle))
        if correlation > _LEAST_CORRELATION and overlies(turned, earlier):
            return True
    return False


def _unpacked(shape: bytes) -> ShapeFeatures:
    values = np.frombuffer(shape, "<c8").astype(complex)
    step, harmonics, points = np.split(values, [1, 1 + math.prod(HARMONICS_SHAPE)])
    places, axes = np.split(points, 2)
    skeleton = Skeleton(places, axes, np.empty(0, np.float32), step[0].real)
    return ShapeFeatures(
        skeleton, harmonics.reshape(HARMONICS_SHAPE), np.empty(0, np.intp), Inking()
    )


def overlies(moved: Skeleton, original: Skeleton) -> bool:
    """Whether a small affine map lays one skeleton exactly on the other."""
    for done in range(_ROUNDS):
        places, across, apart = _offsets(moved, original)
        if (usual := float(np.median(np.abs(apart)))) > _NEAR * (1 + 6 / 3**done):
            return False  # a copy would have closed in by now
        basis = np.column_stack([np.ones(len(places)), places.real, places.imag])
        weights = 1 / np.hypot(1, apart / (2 * usual + 1e-4))
        design = np.hstack([basis * across.real[:, None], basis * across.imag[:, None]])
        change = np.linalg.lstsq(design * weights[:, None], apart * weights, rcond=1e-2)[0]
        moved = moved.moved(*(change[:3] + 1j * change[3:]))
    # Squashed flat, any skeleton lies on a line of the other.
    if _breadth(moved) < _LEAST_BREADTH * _breadth(original):
        return False
    near = _NEAR * min(_breadth(original) / _BROAD, 1)
    both = (_offsets(moved, original), _offsets(original, moved))
    return min(float(np.quantile(np.abs(apart), _SHARE)) for _, _, apart in both) < near


def _breadth(skeleton: Skeleton) -> float:
    """The deviation across the skeleton's long axis."""
    return float(
        np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(skeleton.places.real, skeleton.places.imag))[0]))
    )


def _offsets(skeleton: Skeleton, other: Skeleton) -> tuple[Points, Points, Floats]:
    """Some places, each with the direction and the distance to the other's nearest stroke."""
    stride = len(skeleton.places) // _SAMPLES + 1
    places = skeleton.places[::stride].copy()
    nearest = nearest_of(places, other.places)
    across = 1j * np.sqrt(other.axes[nearest])
    offsets = other.places[nearest] - places
    beyond_an_end = np.abs(offsets) > 4 * other.step + 2 * np.abs((offsets / across).real)
    across[beyond_an_end] = offsets[beyond_an_end] / np.abs(offsets[beyond_an_end])
    return places, across, (offsets / across).real
