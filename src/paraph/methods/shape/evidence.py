"""The evidence on a shape: how it differs from the references, and how they do from each other."""

import cmath
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from paraph.ink.paper.copies import overlies
from paraph.ink.paper.figure import Figure, Portrait, best_turn, portrait, turned
from paraph.ink.paper.ridges import Points
from paraph.methods.dense import Singles, dense
from paraph.methods.shape.matching import Pairing, Target, pair_up, warp_basis
from paraph.methods.shape.patches import OUTPUTS, Projection
from paraph.signature import Scan, Signature

_Floats = NDArray[np.float64]
Number = TypeVar("Number", bound=np.inexact)

# More always speaks for a forgery.
TERMS = ("strokes", "missing ink", "ink weight", "foreign shape")
_TIGHTNESS = (0.7, 3.0, 12.0, 30.0)
_RELUCTANCE_TO_TURN = 0.6
# A reference's share in the blend falls by e for each 1/12 of distance.
_SHARPNESS = 12.0
_MOST_COMPARED = 16
_SHRINKAGE = 0.4
# Hardly any second signing comes closer than this, so a tracing that does earns no more.
FLOORS = np.array([0.2, 0.25, 0.08, 1.0])
# Skilled forgers seldom stray this far, but strangers do.
_FOREIGN = 1.0


class Case(IntEnum):
    """What is compared: ink that varies in weight, shape alone, or a scan with a pen's drawing."""

    SHADED, PLAIN, CROSSED = range(3)


class Shape(NamedTuple):
    """A figure turned to face as the references do, with its key points described."""

    figure: Figure
    series: Points
    keys: NDArray[np.intp]
    target: Target
    shading: _Floats | None


class Comparison(NamedTuple):
    """How each key point of a query differs from a blend of the references that match best there.

    `strokes` has differences of descriptions. `shading` is None unless all of them have it.
    `pairings` is by the numbers of the references that were compared.
    """

    strokes: Singles
    shading: _Floats | None
    pairings: dict[int, Pairing]
    query: Shape

    @property
    def nearest(self) -> int:
        distances = self.distances
        return min(distances, key=distances.__getitem__)

    @property
    def distances(self) -> dict[int, float]:
        pairings = self.pairings.items()
        return {n: float(each.distance.mean() + each.missing.mean()) / 2 for n, each in pairings}


class Shapes:
    """`usual` is the references' typical evidence, each against the rest, or 0 for a lone one.

    `distances` is between each two of them, and infinite where they were not compared.
    """

    def __init__(self, projection: Projection, signatures: Sequence[Signature]) -> None:
        self._projection, self._kinds = projection, {each.kind for each in signatures}
        portraits = list(map(portrait, signatures))
        series = [each.harmonics for each in portraits]
        self._facing = np.mean(series, axis=0)
        for _ in range(2):
            self._facing = np.mean([turned(each, self._turn(each)) for each in series], axis=0)
        self.shapes = list(map(self._shape, portraits))
        self.are_scans = self._kinds == {Scan.kind}
        shaded = self.are_scans and all(each.shading is not None for each in portraits)
        self.offered = Case.SHADED if shaded else Case.PLAIN

        count = len(signatures)
        self.usual, self.distances = np.zeros(len(TERMS)), np.full((count, count), np.inf)
        self._metric = np.eye(OUTPUTS, dtype=np.float32)
        self.held_out: list[Comparison] = []
        if count > 1:
            held_out = self.held_out = [
                self._compare(shape, number) for number, shape in enumerate(self.shapes)
            ]
            for row, comparison in zip(self.distances, held_out, strict=True):
                row[list(comparison.distances)] = list(comparison.distances.values())
            self._metric = _own_metric(held_out[:_MOST_COMPARED])
            # One reference with half its ink lost must not loosen the test for all.
            self.usual[:-1] = np.median([self.evidence(each)[:-1] for each in held_out], axis=0)

    def case(self, query: Signature) -> Case:
        if self._kinds != {query.kind}:
            return Case.CROSSED
        return Case.PLAIN if portrait(query).shading is None else self.offered

    def compare(self, query: Signature) -> Comparison:
        return self._compare(self._shape(portrait(query)))

    def judge(self, query: Signature) -> tuple[_Floats, int]:
        return self.evidence(self.compare(query)), self.case(query)

    def _shape(self, portrait: Portrait) -> Shape:
        angle, keys = self._turn(portrait.harmonics), portrait.keys
        figure = portrait.figure.mapped(cmath.rect(1, angle))
        target = Target(figure.places[keys], self._projection.describe(figure, keys))
        return Shape(figure, turned(portrait.harmonics, angle), keys, target, portrait.shading)

    def _compare(self, query: Shape, skip: int = -1) -> Comparison:
        numbers = [number for number in range(len(self.shapes)) if number != skip]
        if len(numbers) > _MOST_COMPARED:
            numbers.sort(key=lambda n: -np.vdot(query.series, self.shapes[n].series).real)
        places, described = query.target.places, query.target.described
        basis = warp_basis(places)
        pairings, strokes, shades = {}, [], []
        for number in numbers[:_MOST_COMPARED]:
            *_, target, shade = self.shapes[number]
            pairing = pairings[number] = pair_up(places, described, basis, target, _TIGHTNESS)
            strokes.append(target.described[pairing.partner] - described)
            if self.offered is Case.SHADED and shade is not None and query.shading is not None:
                shades.append(shade[pairing.partner] - query.shading)
        shading = _blend(shades, pairings) if shades else None
        return Comparison(_blend(strokes, pairings), shading, pairings, query)

    def is_copy(self, comparison: Comparison, number: int) -> bool:
        """Whether the query is another picture of this reference."""
        query, original = comparison.query, self.shapes[number]
        partner, distance, *_ = comparison.pairings[number]
        # The surest pairs lay one on the other, whatever else the picture holds.
        sure = distance <= np.median(distance)
        places = query.target.places[sure]
        basis = np.column_stack([np.ones(len(places)), places.real, places.imag])
        change = np.linalg.lstsq(basis, original.target.places[partner[sure]] - places, rcond=None)
        return overlies(query.figure.moved(*change[0]), original.figure)

    def departures(self, differences: Singles) -> Singles:
        """The size of each, where the ways in which the signer varies count for less."""
        scaled = dense(differences, self._metric, np.zeros(OUTPUTS, np.float32), -np.inf)
        return np.asarray(np.sqrt(np.vecdot(scaled, scaled)))

    def evidence(self, comparison: Comparison) -> _Floats:
        """A value for each of `TERMS`. Without shading, that term means nothing."""
        missing = np.sort([each.missing.mean() for each in comparison.pairings.values()])
        traits = [
            self.departures(comparison.strokes).mean(),
            missing[: (len(missing) + 1) // 2].mean(),
            1.0 if comparison.shading is None else np.abs(comparison.shading).mean(),
            min(comparison.distances.values()) / _FOREIGN,
        ]
        return np.asarray(np.log(np.maximum(traits, FLOORS)))

    def _turn(self, series: Points) -> float:
        return best_turn(series, self._facing, _RELUCTANCE_TO_TURN)[0]


def _blend(values: Sequence[NDArray[Number]], pairings: dict[int, Pairing]) -> NDArray[Number]:
    distances = np.array([each.distance for each in pairings.values()])
    shares = np.exp(_SHARPNESS * (distances.min(axis=0) - distances))
    return np.asarray(np.einsum("rn,rn...->n...", shares / shares.sum(axis=0), values))


def _own_metric(held_out: Sequence[Comparison]) -> Singles:
    """Whitens the references' differences from each other, part of the way."""
    rows = np.concatenate([each.strokes for each in held_out])
    scatter = dense(rows.T.copy(), rows, np.zeros(OUTPUTS, np.float32), -np.inf)
    variances, axes = np.linalg.eigh(scatter + np.float32(1e-6) * np.eye(OUTPUTS, dtype=np.float32))
    shrunk = (variances / variances.mean() + _SHRINKAGE) / (1 + _SHRINKAGE)
    return np.ascontiguousarray(axes / np.sqrt(shrunk), np.float32)
