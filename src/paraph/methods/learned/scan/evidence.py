"""The evidence on a shape: how it differs from the references, and how they do from each other."""

import cmath
import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats, Mask, Points, Singles
from paraph.methods.learned.matcher import Evidence
from paraph.methods.learned.own_metric import OwnMetric
from paraph.methods.learned.scan.matching import Pairing, Target, pair_up, warp_basis
from paraph.methods.learned.scan.patches import OUTPUTS, Projection
from paraph.methods.learned.scan.settings import Settings
from paraph.scans.fingerprints import overlies
from paraph.scans.skeleton import Inking, ShapeFeatures, Skeleton, best_turn, shape_features, turned
from paraph.signature import Scan, Signature

Number = TypeVar("Number", bound=np.inexact)

# More always speaks for a forgery.
TERMS = ("strokes", "missing ink", "ink weight", "foreign shape")
# Outlines alone rule out a turn that correlates this much worse than the best one.
_OUTLINE_DOUBT, _UPRIGHT_BONUS = 0.06, 0.93
# Key points are neighbours within this many times their spacing.
_NEIGHBOURLY = 1.65


class Case(IntEnum):
    """What is compared: shape and the weight of like ink, shape alone, or a scan with a drawing."""

    SHADED, PLAIN, CROSSED = range(3)


class Shape(NamedTuple):
    """A skeleton turned to face as the references do, with its key points described."""

    skeleton: Skeleton
    target: Target
    inking: Inking

    @property
    def detail(self) -> float:
        """How much neighbouring key points differ. Long, even strokes have little of it."""
        places, described = self.target.places, self.target.described
        apart = np.abs(places[:, None] - places)
        np.fill_diagonal(apart, np.inf)
        first, second = np.nonzero(apart <= _NEIGHBOURLY * apart.min())
        return float(np.linalg.norm(described[first] - described[second], axis=1).mean())


class Comparison(NamedTuple):
    """How each key point of a query differs from a blend of the references that match best there.

    `strokes` has differences of descriptions. `shading` is None unless all of them have it.
    `pairings` is by the numbers of the references that were compared.
    """

    strokes: Singles
    shading: Floats | None
    pairings: dict[int, Pairing]
    query: Shape

    @property
    def nearest(self) -> int:
        distances = self.distances
        return min(distances, key=distances.__getitem__)

    @property
    def distances(self) -> dict[int, float]:
        return {number: each.mean_distance for number, each in self.pairings.items()}


class Shapes:
    """`baseline` is the references' typical evidence, each against the rest, or 0 for a lone one.

    `held_out` has each one's evidence. `distances` is between each two of them, and infinite
    from one to itself.
    """

    def __init__(
        self, projection: Projection, settings: Settings, signatures: Sequence[Signature]
    ) -> None:
        self.settings = settings
        self._projection, self._kinds = projection, {each.kind for each in signatures}
        features = list(map(shape_features, signatures))
        self._facing = features[0].harmonics
        first = self._shape(features[0])
        features[1:] = [self._upright(each, first) for each in features[1:]]
        series = [each.harmonics for each in features]
        self._facing = np.mean(series, axis=0)
        for _ in range(2):
            self._facing = np.mean([turned(each, self._turn(each)) for each in series], axis=0)
        self.shapes = list(map(self._shape, features))
        self._radius = float(np.median([each.inking.radius for each in features]))
        self._plainness = -float(np.log([each.detail for each in self.shapes]).mean())
        self.are_scans = self._kinds == {Scan.kind}
        shaded = self.are_scans and all(each.inking.shading is not None for each in features)
        self.offered = Case.SHADED if shaded else Case.PLAIN

        count = len(signatures)
        self.baseline, self.distances = np.zeros(len(TERMS)), np.full((count, count), np.inf)
        held_out = [self._compare(s, n) for n, s in enumerate(self.shapes) if count > 1]
        differences = [each.strokes for each in held_out]
        self.metric = OwnMetric(differences, OUTPUTS, settings.shrinkage)
        self.held_out = np.array(list(map(self.values, held_out)))
        # Enough of each reference's best match to tell later whether it is a copy.
        self._nearest: list[tuple[int, Pairing]] = []
        if count > 1:
            for row, comparison in zip(self.distances, held_out, strict=True):
                row[list(comparison.distances)] = list(comparison.distances.values())
            self._nearest = [(each.nearest, each.pairings[each.nearest]) for each in held_out]
            # One reference with half its ink lost must not loosen the test for all.
            self.baseline[:-1] = np.median(self.held_out[:, :-1], axis=0)

    def case(self, query: Signature) -> Case:
        if self._kinds != {query.kind}:
            return Case.CROSSED
        shading, depth, _ = shape_features(query).inking
        darker = np.mean([abs(math.log(depth / each.inking.depth)) for each in self.shapes])
        is_alike = shading is not None and darker < self.settings.same_instrument
        return self.offered if is_alike else Case.PLAIN

    def compare(self, query: Signature) -> Comparison:
        return self._compare(self._shape(self._upright(shape_features(query), self.shapes[0])))

    def _upright(self, features: ShapeFeatures, reference: Shape) -> ShapeFeatures:
        """Turned by quarters if that fits a reference clearly better, as a page may lie any way."""
        turns = [features.quarter_turned(quarters) for quarters in range(4)]
        fits = np.array([best_turn(each.harmonics, self._facing, 0)[1] for each in turns])
        plausible = np.flatnonzero(fits[1:] > fits.max() - _OUTLINE_DOUBT) + 1
        if not len(plausible):
            return features

        def distance(quarters: int) -> float:
            target = self._shape(turns[quarters]).target
            basis, tightness = warp_basis(target.places), self.settings.tightness
            pairing = pair_up(target.places, target.described, basis, reference.target, tightness)
            return pairing.mean_distance * (1 if quarters else _UPRIGHT_BONUS)

        return turns[min([0, *plausible], key=distance)]

    def evidence(self, query: Signature, comparison: Comparison | None = None) -> Evidence:
        comparison, settings = comparison or self.compare(query), self.settings
        values = self.values(comparison)
        drift = values[0] - self.baseline[0] - settings.usual_drift if len(self.shapes) > 1 else 0
        radius = min(comparison.query.inking.radius, self._radius)
        coarseness = max(math.log(settings.fine_radius / radius), 0)
        return Evidence(
            values,
            self.baseline,
            self.case(query),
            caution=settings.caution_for_coarse * coarseness,
            drift=settings.caution_for_drift * max(drift, 0),
            leniency=settings.leniency_for_coarse * coarseness,
            plainness=self._plainness,
        )

    def _shape(self, features: ShapeFeatures) -> Shape:
        skeleton = features.skeleton.mapped(cmath.rect(1, self._turn(features.harmonics)))
        return Shape(skeleton, self._projection.target(skeleton, features.keys), features.inking)

    def _compare(self, query: Shape, skip: int = -1) -> Comparison:
        numbers = [number for number in range(len(self.shapes)) if number != skip]
        places, described = query.target.places, query.target.described
        basis, own_shade = warp_basis(places), query.inking.shading
        pairings, strokes, shades = {}, [], []
        for number in numbers:
            *_, target, (shade, _, _) = self.shapes[number]
            pairing = pairings[number] = pair_up(
                places, described, basis, target, self.settings.tightness
            )
            strokes.append(target.described[pairing.partner] - described)
            if self.offered is Case.SHADED and shade is not None and own_shade is not None:
                shades.append(shade[pairing.partner] - own_shade)
        distances = np.array([each.distance for each in pairings.values()])
        shares = np.exp(self.settings.sharpness * (distances.min(axis=0) - distances))
        shading = _blend(shades, shares) if shades else None
        return Comparison(_blend(strokes, shares), shading, pairings, query)

    def repeats(self) -> Mask:
        """Whether each reference is another picture of each other one."""
        copies = np.zeros((len(self.shapes),) * 2, np.bool_)
        for row, shape, (number, pairing) in zip(copies, self.shapes, self._nearest, strict=False):
            row[number] = self.is_copy(shape, number, pairing)
        return copies

    def is_copy(self, query: Shape, number: int, pairing: Pairing) -> bool:
        """Whether the query is another picture of this reference."""
        original, (partner, distance, *_) = self.shapes[number], pairing
        # The surest pairs lay one on the other, whatever else the picture holds.
        sure = distance <= np.median(distance)
        places = query.target.places[sure]
        basis = np.column_stack([np.ones(len(places)), places.real, places.imag])
        change = np.linalg.lstsq(basis, original.target.places[partner[sure]] - places, rcond=None)
        return overlies(query.skeleton.moved(*change[0]), original.skeleton)

    def values(self, comparison: Comparison) -> Floats:
        """A value for each of `TERMS`. Without shading, that term means nothing."""
        missing = np.sort([each.missing.mean() for each in comparison.pairings.values()])
        traits = [
            self.metric.lengths(comparison.strokes).mean(),
            missing[: (len(missing) + 1) // 2].mean(),
            1.0 if comparison.shading is None else np.abs(comparison.shading).mean(),
            min(comparison.distances.values()) / self.settings.foreign_distance,
        ]
        return np.asarray(np.log(np.maximum(traits, self.settings.floors)))

    def _turn(self, series: Points) -> float:
        return best_turn(series, self._facing, self.settings.reluctance_to_turn)[0]


def _blend(values: Sequence[NDArray[Number]], shares: Singles) -> NDArray[Number]:
    return np.asarray(np.einsum("rn,rn...->n...", shares / shares.sum(axis=0), values))
