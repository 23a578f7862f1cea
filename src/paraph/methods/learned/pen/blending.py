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
from paraph.ink.filters import gaussian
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
    query: Singles,
    references: Singles,
    starts: Indices,
    skip: int,
    penalty: float,
    sharpness: float,
) -> tuple[Floats, Floats, Floats, Singles, Floats]:
    """The fields of `Departures`.

    Reference r is `references[starts[r] : starts[r + 1]]`, and
    the one numbered `skip` is left out.
    """
    frames, reach = len(query), len(_NEIGHBOURHOOD) // 2
    blend = np.zeros((frames, WIDTH), np.float32)
    shares, visits = np.zeros(frames), np.zeros(frames)
    distances, described = np.full((2, len(starts) - 1), np.inf), _described(query)
    for r in range(len(starts) - 1):
        if r == skip:
            continue
        reference = references[starts[r] : starts[r + 1]]
        path = warping_path(described, _described(reference), penalty)
        costs, matches, misplaced = np.zeros(frames), np.zeros(frames), 0.0
        for step in range(len(path)):
            i, j = path[step, 0], path[step, 1]
            costs[i] += distance(query, i, reference, j)
            matches[i] += 1
            misplaced += _apart(query, i, reference, j, _EDGES[0], _EDGES[1])
        distances[0, r] = 2 * sum(costs) / (frames + len(reference))
        distances[1, r] = misplaced / len(path)

        share, costs = np.empty(frames, np.float32), costs / matches
        for i in range(frames):
            nearby = 0.0
            for k in range(len(_NEIGHBOURHOOD)):
                at = min(max(i + k - reach, 0), frames - 1)
                nearby += _NEIGHBOURHOOD[k] * costs[at]
            share[i] = math.exp(-sharpness * nearby) / matches[i]
            shares[i] += share[i] * matches[i]
            visits[i] += matches[i]
        for step in range(len(path)):
            i, j = path[step, 0], path[step, 1]
            for column in range(0, WIDTH, LANES):
                at, source = i * WIDTH + column, load(reference, j * WIDTH + column)
                store(blend, at, add_product(load(blend, at), splat(share[i]), source))

    traits, differences = np.zeros(len(_EDGES)), np.empty((frames, OUTPUTS), np.float32)
    lags = np.empty(frames)
    for i in range(frames):
        scale = np.float32(1 / shares[i])
        for column in range(WIDTH):
            blend[i, column] *= scale
        for column in range(OUTPUTS):
            differences[i, column] = blend[i, column] - query[i, column]
        lags[i] = frames * (blend[i, PROGRESS] - query[i, PROGRESS])
        traits[0] += visits[i] * distance(query, i, blend, i)
        for trait in range(1, len(traits)):
            traits[trait] += visits[i] * _apart(
                query, i, blend, i, _EDGES[trait - 1], _EDGES[trait]
            )
    # An array's own `sum` would make Numba import SciPy at each start.
    return traits / sum(visits), distances, visits / sum(visits), differences, lags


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
