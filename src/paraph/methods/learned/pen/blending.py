"""Compares each frame of a query with a blend of the references that match it best there.

A signer may repeat the start of one reference and the end of another, so this parts genuine
signatures from forgeries better than the distance to any whole reference does.
"""

import math
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Singles
from paraph._support.compiling import inlined, kernel
from paraph._support.vectors import LANES, add_product, add_square, lane_sum, load, splat, store
from paraph.dtw.pair_kernel import warping_path
from paraph.ink.filters import filtered, gaussian
from paraph.methods.learned.pen.descriptor import OUTPUTS

# A frame is the descriptor, then these columns, then padding to fill the last vector.
PLACE, PRESSURE, TILT = (slice(OUTPUTS + a, OUTPUTS + b) for a, b in ((0, 2), (2, 5), (5, 7)))
PROGRESS = TILT.stop
WIDTH = OUTPUTS + LANES
# The traits after the descriptor: place, each column of pressure, and tilt.
_EDGES = (PLACE.start, *range(PRESSURE.start, PRESSURE.stop), TILT.start, TILT.stop)
# A reference's share follows its descriptor distance, smoothed over a few frames.
_NEIGHBOURHOOD = gaussian(2.0)


class Departures(NamedTuple):
    """How a query differs from the references.

    `traits` has its mean distance from the blend in each trait. `distances` is from each reference,
    with a row for the descriptor and one for place. The rest are by frame: its `shares` of the
    alignments, its descriptor's `differences` from the blend, and the frames by which it `lags`.
    """

    traits: Floats
    distances: Floats
    shares: Floats
    differences: Singles
    lags: Floats


@kernel
def departures(
    queries: Singles,
    query_starts: Indices,
    references: Singles,
    starts: Indices,
    penalty: float,
    sharpness: float,
) -> tuple[Floats, Floats, Floats, Singles, Floats]:
    """The fields of `Departures`: the first two by query, and the rest by frame of `queries`.

    Reference r is `references[starts[r] : starts[r + 1]]`, and likewise for the queries. If there
    are several, they must be the references, and each is compared with the rest.
    """
    count, total = len(query_starts) - 1, len(queries)
    blends, distances = (
        np.zeros((total, WIDTH), np.float32),
        np.full((count, 2, len(starts) - 1), np.inf),
    )
    shares, visits = np.zeros(total), np.zeros(total)
    for q in range(count):
        own = slice(query_starts[q], query_starts[q + 1])
        query, described = queries[own], _described(queries[own])
        for r in range(q + 1 if count > 1 else 0, len(starts) - 1):
            other = slice(starts[r], starts[r + 1])
            reference = references[other]
            path = warping_path(described, _described(reference), penalty)
            costs, misplaced = np.empty(len(path)), 0.0
            for step in range(len(path)):
                i, j = path[step, 0], path[step, 1]
                costs[step] = distance(query, i, reference, j)
                misplaced += _apart(query, i, reference, j, _EDGES[0], _EDGES[1])
            distances[q, 0, r] = 2 * sum(costs) / (len(query) + len(reference))
            distances[q, 1, r] = misplaced / len(path)
            _blend(
                reference,
                path[:, 0],
                path[:, 1],
                costs,
                sharpness,
                blends[own],
                shares[own],
                visits[own],
            )
            if count > 1:  # one alignment serves both ways
                distances[r, 0, q], distances[r, 1, q] = distances[q, 0, r], distances[q, 1, r]
                _blend(
                    query,
                    path[:, 1],
                    path[:, 0],
                    costs,
                    sharpness,
                    blends[other],
                    shares[other],
                    visits[other],
                )

    traits, differences = np.zeros((count, len(_EDGES))), np.empty((total, OUTPUTS), np.float32)
    lags = np.empty(total)
    for q in range(count):
        begin, end = query_starts[q], query_starts[q + 1]
        # An array's own `sum` would make Numba import SciPy at each start.
        steps = sum(visits[begin:end])
        for i in range(begin, end):
            visits[i] /= steps
            scale = np.float32(1 / shares[i])
            for column in range(WIDTH):
                blends[i, column] *= scale
            for column in range(OUTPUTS):
                differences[i, column] = blends[i, column] - queries[i, column]
            lags[i] = (end - begin) * (blends[i, PROGRESS] - queries[i, PROGRESS])
            traits[q, 0] += visits[i] * distance(queries, i, blends, i)
            for trait in range(1, len(_EDGES)):
                apart = _apart(queries, i, blends, i, _EDGES[trait - 1], _EDGES[trait])
                traits[q, trait] += visits[i] * apart
    return traits, distances, visits, differences, lags


@inlined
def _blend(
    reference: Singles,
    frames: Indices,
    matched: Indices,
    costs: Floats,
    sharpness: float,
    blend: Singles,
    shares: Floats,
    visits: Floats,
) -> None:
    """Add a reference to the sums of a query, along a path that has `costs` at its steps."""
    local, matches = np.zeros(len(blend)), np.zeros(len(blend))
    for step, i in enumerate(frames):
        local[i] += costs[step]
        matches[i] += 1
    for i in range(len(blend)):
        local[i] /= matches[i]
    share = filtered(local, _NEIGHBOURHOOD)
    for i in range(len(blend)):
        share[i] = math.exp(-sharpness * share[i])
        shares[i] += share[i]
        visits[i] += matches[i]
    for step, i in enumerate(frames):
        weight = splat(np.float32(share[i] / matches[i]))
        for column in range(0, WIDTH, LANES):
            at, source = i * WIDTH + column, load(reference, matched[step] * WIDTH + column)
            store(blend, at, add_product(load(blend, at), weight, source))


@inlined
def distance(a: Singles, i: int, b: Singles, j: int) -> float:
    """Between the descriptors at the start of `a[i]` and `b[j]`."""
    total = splat(np.float32(0))
    for column in range(0, OUTPUTS, LANES):
        apart = load(a, i * a.shape[1] + column) - load(b, j * b.shape[1] + column)
        total = add_square(total, apart)
    return math.sqrt(lane_sum(total))


@inlined
def _apart(a: Singles, i: int, b: Singles, j: int, begin: int, end: int) -> float:
    total = np.float32(0)
    for column in range(begin, end):
        total += (a[i, column] - b[j, column]) ** 2
    return math.sqrt(total)


@inlined
def _described(frames: Singles) -> Singles:
    described = np.empty((len(frames), OUTPUTS), np.float32)
    for i in range(len(frames)):
        for column in range(0, OUTPUTS, LANES):
            store(described, i * OUTPUTS + column, load(frames, i * WIDTH + column))
    return described
