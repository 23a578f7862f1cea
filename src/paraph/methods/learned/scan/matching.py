"""Pairs each point of a signature with a like one of another, under a smooth warp between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats, Points, Singles
from paraph._support.compiling import kernel
from paraph._support.dense import COLUMNS, dense

_Partners = NDArray[np.int32]

# An index travels in the last bits of a cost, so that one vectorised minimum finds both.
_INDEX_BITS = 1023
_BUMPS, _BUMP_WIDTH = 16, 0.5
_STIFFNESS = np.diag([0.0001, 0.001, 0.001, *[0.01] * _BUMPS])
# A pair's pull on the warp falls by e for each such share of the mean cost.
_DOUBT = 0.7


class Target:
    """A reference's points and their descriptions, laid out for matching."""

    def __init__(self, places: Points, described: Singles) -> None:
        self.places, self.described = places, described
        spare = -len(places) % COLUMNS
        self.x, self.y = places.real.astype(np.float32), places.imag.astype(np.float32)
        self.columns = np.ascontiguousarray(np.pad(-2 * described.T, ((0, 0), (0, spare))))
        self.twos = np.full(len(places) + spare, 2, np.float32)


class Pairing(NamedTuple):
    """For each point of the query: its `partner`, their `distance`, and where the warp `moved` it.

    `missing` has the distance of each of the target's points from its own partner in the query.
    """

    partner: _Partners
    distance: Singles
    moved: Points
    missing: Singles

    @property
    def mean_distance(self) -> float:
        return float(self.distance.mean() + self.missing.mean()) / 2


def warp_basis(places: Points) -> Floats:
    """The ways in which a warp can move the places: an affine map, and bumps spread over them."""
    rows = [np.ones(len(places)), places.real, places.imag]
    centre, clearance = places[np.abs(places).argmin()], np.full(len(places), np.inf)
    for _ in range(_BUMPS):
        squares = np.abs(places - centre) ** 2
        rows.append(np.exp(-squares / (2 * _BUMP_WIDTH**2)))
        clearance = np.minimum(clearance, squares)
        centre = places[clearance.argmax()]
    return np.array(rows)


def pair_up(
    places: Points,
    described: Singles,
    basis: Floats,
    target: Target,
    tightness: Sequence[float],
) -> Pairing:
    """Pair and warp in turn. In each round, lying apart costs its `tightness` times the square."""
    costs, moved = dense(described, target.columns, target.twos, 1e-6), places
    for number, weight in enumerate(tightness, 1):
        partner, cost, back_partner, back = _cheapest(costs, moved, target.x, target.y, weight)
        if number < len(tightness):
            pull, shifts = _pulls(places, target.places, partner, cost, back_partner, back)
            normal = (basis * pull) @ basis.T + pull.sum() * _STIFFNESS
            moved = places + (basis.T @ np.linalg.solve(normal, basis @ shifts)).view(complex)[:, 0]
    return Pairing(partner, np.sqrt(cost), moved, np.sqrt(back))


@kernel
def _cheapest(
    costs: Singles, moved: Points, x: Singles, y: Singles, tightness: float
) -> tuple[_Partners, Singles, _Partners, Singles]:
    """The cheapest column of each row with its cost, and the cheapest row of each column."""
    by_row, by_column = np.empty(len(moved), np.int32), np.full(len(x), 2**31 - 1, np.int32)
    totals, weight = np.empty(len(x), np.float32), np.float32(tightness)
    ordered = totals.view(np.int32)  # positive floats sort as their bits do
    for i in range(len(moved)):
        across, up, row = np.float32(moved[i].real), np.float32(moved[i].imag), costs[i]
        for j in range(len(x)):
            dx, dy = across - x[j], up - y[j]
            totals[j] = row[j] + weight * (dx * dx + dy * dy)
        least = np.int32(2**31 - 1)
        for j in range(len(x)):
            bits = np.int32(ordered[j] & ~_INDEX_BITS)
            least = min(least, np.int32(bits | j))
            by_column[j] = min(by_column[j], np.int32(bits | i))
        by_row[i] = least
    mask = np.int32(_INDEX_BITS)
    return by_row & mask, by_row.view(np.float32), by_column & mask, by_column.view(np.float32)


@kernel
def _pulls(
    places: Points,
    others: Points,
    partner: _Partners,
    cost: Singles,
    back_partner: _Partners,
    back: Singles,
) -> tuple[Floats, Floats]:
    """How hard the pairs in both directions pull at each place, and their weighted shifts."""
    pull, shifts = np.zeros(len(places)), np.zeros((len(places), 2))
    scale = _DOUBT * cost.sum() / len(cost)
    for k in range(len(places) + len(others)):
        j = partner[k] if k < len(places) else k - len(places)
        i = k if k < len(places) else back_partner[j]
        weight = np.exp(-(cost[i] if k < len(places) else back[j]) / scale)
        pull[i] += weight
        shifts[i, 0] += weight * (others[j].real - places[i].real)
        shifts[i, 1] += weight * (others[j].imag - places[i].imag)
    return pull, shifts
