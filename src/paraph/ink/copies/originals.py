"""Finds which of several recordings a signature was made from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from paraph._support.arrays import Indices, Mask
from paraph._support.caching import per_signature
from paraph.ink.copies.fingerprints import Fingerprint, Fingerprints, fingerprint
from paraph.ink.copies.following import follow
from paraph.ink.copies.recordings import Ink, Recording, ink_of, recording
from paraph.ink.copies.windows import MOST_WINDOWS, unexplained, windows_of
from paraph.signature import Trajectory

# A copy leaves less than these shares unexplained in a quarter of its windows, or in half of them.
_LIMITS = {4: 0.065, 2: 0.105}
# An original of fewer knots than this is short.
_AMPLE = 64
# So many of the easiest to follow are fitted, unless they cost more than any copy does.
_SUSPECTS, _DEAREST = 2, 0.13
# Among many, a second signing may be easier to follow than the original.
_A_FURTHER_SUSPECT = 25
# Outlines that correlate less say nothing of how the signature was turned.
_TURNED, _UPRIGHT = 0.85, math.cos(0.1)
# A bent copy comes this near in some window. Bends are taken as polynomials of this degree.
_NEAR, _DEGREE, _RIDGE = 0.15, 4, 1e-12
# Pairs of knots: enough for a hundred originals of ten seconds each.
_MOST_CELLS = 30_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Original:
    """What it takes to know a signature again. Stores of the first release kept no `ink`."""

    fingerprint: Fingerprint
    ink: Ink | None

    @cached_property
    def recording(self) -> Recording | None:
        return self.ink and recording(self.ink)


@per_signature
def as_original(signature: Trajectory) -> Original:
    return Original(fingerprint(signature), ink_of(signature))


class Originals:
    """One or more signatures that others may be copies of."""

    def __init__(self, originals: Sequence[Original]) -> None:
        self._fingerprints = Fingerprints(each.fingerprint for each in originals)
        self._recordings = {n: e.recording for n, e in enumerate(originals) if e.recording}

    def copied_by(self, signature: Original, skip: int = -1, cells: int = _MOST_CELLS) -> Mask:
        """Whether the signature was made from each, leaving out the one numbered `skip`.

        Those with the likest outlines are followed, until so many `cells` of work are done.
        """
        copied, correlations = self._fingerprints.compare(signature.fingerprint)
        if skip >= 0:
            copied[skip] = False
        if np.count_nonzero(copied) or not (signature.ink and (query := signature.recording)):
            return copied
        if not len(windows := windows_of(query)):
            return copied

        costs, matches, turns = {}, {}, correlations.tolist()
        for n in sorted(self._recordings, key=lambda n: -abs(turns[n])):
            if n != skip and cells > 0:
                costs[n], matches[n] = _followed(query, self._recordings[n], turns[n])
                cells -= len(query.knots) * len(self._recordings[n].knots)
        likely = [n for n in sorted(costs, key=costs.__getitem__) if costs[n] < _DEAREST]
        # A thinned copy is harder to follow than a second signing, but has the same outline.
        suspects = {*likely[: _SUSPECTS + len(costs) // _A_FURTHER_SUSPECT], *islice(costs, 1)}
        if not suspects:
            return copied

        def shares_of(signature: Recording, n: int) -> list[float]:
            found: list[float] = unexplained(
                signature, windows, self._recordings[n], matches[n]
            ).tolist()
            return found

        shares = {n: shares_of(query, n) for n in suspects}
        nearest = min(shares, key=lambda n: sum(shares[n]))
        # Taking each window from whichever explains it also finds a splice of two.
        least = list(map(min, zip(*shares.values(), strict=True)))
        original = self._recordings[nearest]
        if min(least) < _NEAR and not _is_copy(least, original):
            unbent = _unbent(signature.ink, query, original, matches[nearest])
            least = list(map(min, least, shares_of(unbent, nearest)))
        copied[nearest] = _is_copy(least, original)
        return copied


def _followed(query: Recording, original: Recording, correlation: complex) -> tuple[float, Indices]:
    """As it lies, or turned as the outlines suggest. Trimming can mislead those."""
    found = [follow(query.features, original.features, 1 + 0j)]
    if abs(correlation) > _TURNED and correlation.real < _UPRIGHT * abs(correlation):
        found.append(follow(query.features, original.features, correlation / abs(correlation)))
    return min(found, key=lambda each: each[0])


def _is_copy(shares: list[float], original: Recording) -> bool:
    """Few windows, or a short original, agree by chance more easily, so must agree better."""
    caution = (len(shares) / MOST_WINDOWS) ** 0.15 * min(len(original.knots) / _AMPLE, 1) ** 0.5
    ordered = sorted(shares)
    return any(ordered[len(ordered) // part] < caution * limit for part, limit in _LIMITS.items())


def _unbent(ink: Ink, query: Recording, original: Recording, matches: Indices) -> Recording:
    """The query under the smooth map of the plane that lays it nearest to the original."""
    x, y = (2 * (v - v.min()) / (np.ptp(v) or 1) - 1 for v in (ink.places.real, ink.places.imag))
    basis = np.column_stack([np.vander(x, _DEGREE + 1), np.vander(y, _DEGREE + 1)[:, :-1], x * y])
    known, wanted = basis[query.knots], original.places[original.knots[matches]]
    weights = np.ones(len(wanted))
    for _ in range(3):
        weighted = known.T * weights
        normal = weighted @ known
        normal += _RIDGE * normal.trace() * np.eye(len(normal))
        factors = np.linalg.solve(normal, weighted @ wanted)
        misses = np.abs(known @ factors - wanted) ** 2
        weights = 1 / (misses + np.sort(misses)[len(misses) // 2] + 1e-18)
    return recording(ink._replace(places=basis @ factors))._replace(knots=query.knots)
