"""Tells the mean of two references, which is a copy of neither, from a second signing."""

from itertools import permutations

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.motion import Motion
from paraph.methods.learned.pen.blending import PLACE, Departures
from paraph.methods.learned.pen.descriptor import OUTPUTS
from paraph.methods.learned.pen.evidence import Reading

# Against the distance between two references: the longest way from one to the other through such a
# mean, and how far it lies from their midpoint. A second signing lies about 0.9 from it.
_DETOUR, _OFF_MIDWAY = 1.5, 0.37
_LAYOUT_SHARE = 0.3


def averaged(references: Reading, query: Motion, found: Departures) -> list[int]:
    """The two references that the query is the mean of, or none."""
    distances, moved = found.distances[0].tolist(), references.moved.tolist()
    detours = (
        ((distances[a] + distances[b]) / (moved[a][b] + 1e-9), [a, b])
        for a, b in permutations(range(len(moved)), 2)
    )
    detour, pair = min(detours, default=(_DETOUR, []))
    if not detour < _DETOUR:
        return []
    own, first, second = references.aligner.side_by_side(query, pair)
    # A stretch or a slant of the whole is taken out of the layout.
    plane = np.column_stack([own[:, PLACE], np.ones(len(own))])

    def size(apart: Floats) -> float:
        layout = apart[:, PLACE] - plane @ np.linalg.lstsq(plane, apart[:, PLACE], rcond=None)[0]
        moved = np.linalg.norm(apart[:, :OUTPUTS], axis=1).mean()
        misplaced = np.median(np.linalg.norm(layout, axis=1))
        return float(moved ** (1 - _LAYOUT_SHARE) * misplaced**_LAYOUT_SHARE)

    return pair if size(own - (first + second) / 2) < _OFF_MIDWAY * size(first - second) else []
