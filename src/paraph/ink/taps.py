"""Tells a stray tap before or after signing from a dot that belongs to the signature.

The two look alike, so only the signer's other signatures can tell.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Points
from paraph._support.caching import per_signature
from paraph._support.compiling import short_kernel
from paraph.ink.arithmetic import length, square, standardise
from paraph.ink.timing import inked_points
from paraph.ink.triviality import triviality
from paraph.signature import CHANNELS, Trajectory

# In radii of the ink. No dot in the public corpora lies so far from the rest, or waits so long.
_LARGEST_DOT, _FAR, _LONG_SECONDS = 0.15, 0.9, 1.4
# Dots at one end of two signatures are the same dot if they lie so near each other.
_SAME_PLACE = 0.35
_MOST_TRIED = 2


class End(NamedTuple):
    """A point at which the signature may start or stop, and its place about the ink's centre."""

    point: int
    place: complex


class Ends(NamedTuple):
    """Each runs from the outermost dot that may belong to the signature in to its body."""

    starts: list[End]
    stops: list[End]


def readings(query: Trajectory) -> list[Trajectory]:
    """With and without each dot at its ends. The last has none."""
    starts, stops = _ends(query)
    return [_between(query, *ends) for ends in product(starts, stops)]


def without_dots(signature: Trajectory) -> Trajectory:
    starts, stops = _ends(signature)
    return _between(signature, starts[-1], stops[-1])


def without_stray_taps(references: Sequence[Trajectory]) -> list[Trajectory]:
    """A dot stays if at least half of the other references begin or end at the same place."""
    ends = list(map(_ends, references))

    def kept(number: int, side: int) -> End:
        others = [each[side] for n, each in enumerate(ends) if n != number]
        *dots, body = ends[number][side]
        for dot in dots:
            near = [any(abs(dot.place - e.place) < _SAME_PLACE for e in each) for each in others]
            if others and 2 * sum(near) >= len(others):
                return dot
        return body

    return [_between(each, kept(n, 0), kept(n, 1)) for n, each in enumerate(references)]


@per_signature
def _ends(signature: Trajectory) -> Ends:
    points, lifts = inked_points(signature)
    firsts, lasts = [0, *lifts.tolist()], [*(lifts - 1).tolist(), len(points) - 1]
    places, first, last = _body(signature.x, signature.y, points, lifts)
    body = places[firsts[first] : lasts[last] + 1]

    def side(outer: list[int], inner: list[int], order: range) -> list[End]:
        found = [outer[order[0]]]
        for stroke in order[1:]:
            here, before = points[inner[stroke]], points[found[-1]]
            waited = 0 if signature.t is None else abs(signature.t[here] - signature.t[before])
            if waited > _LONG_SECONDS or np.abs(body - places[inner[stroke]]).min() > _FAR:
                break
            found.append(outer[stroke])
        return [End(int(points[each]), complex(places[each])) for each in found[_MOST_TRIED::-1]]

    return Ends(
        side(firsts, lasts, range(first, -1, -1)), side(lasts, firsts, range(last, len(firsts)))
    )


@short_kernel
def _body(x: Floats, y: Floats, points: Indices, lifts: Indices) -> tuple[Points, int, int]:
    """The places at a standard size, and the first and the last stroke that is more than a dot."""
    places, steps = np.empty(len(points), np.complex128), np.zeros(len(points))
    for k, i in enumerate(points):
        places[k] = complex(x[i], y[i])
        steps[k] = length(places[k] - places[max(k - 1, 0)])
    for lift in lifts:
        steps[lift] = 0
    # A tap that rests far away must not set the scale, so points count by the path that they lay.
    standardise(places, steps)

    first, last, stroke, origin = len(lifts) + 1, -1, 0, places[0]
    for k in range(len(places)):
        if stroke < len(lifts) and k == lifts[stroke]:
            stroke, origin = stroke + 1, places[k]
        if square(places[k] - origin) > _LARGEST_DOT**2:
            first, last = min(first, stroke), stroke
    return (places, first, last) if last >= 0 else (places, 0, len(lifts))


def _between(signature: Trajectory, start: End, stop: End) -> Trajectory:
    points = inked_points(signature)[0]
    if start.point == points[0] and stop.point == points[-1]:
        return signature
    parts = _parts(signature)
    if (key := (start.point, stop.point)) not in parts:
        held = {name: getattr(signature, name) for name in CHANNELS}
        cut = {k: v[start.point : stop.point + 1] for k, v in held.items() if v is not None}
        part = replace(signature, **cut)
        parts[key] = None if triviality(part) else part
    return parts[key] or signature


@per_signature
def _parts(signature: Trajectory) -> dict[tuple[int, int], Trajectory | None]:
    """Kept, so that what is computed from them is kept too. None stands for a trivial mark."""
    return {}
