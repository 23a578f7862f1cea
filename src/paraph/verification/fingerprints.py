"""As little of an accepted signature as it takes to know it again, by movement or by shape.

Stores hold these records, so each kind of part must stay readable.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from paraph import scans
from paraph.ink import fingerprints as pen
from paraph.ink.timing import visible_strokes
from paraph.signature import Signature, Trajectory

# A part starts with its kind. A record is one part, or `_SEVERAL` and parts behind their lengths.
_MOVEMENT, _SHAPE, _INK, _SEVERAL = b"p", b"s", b"i", b"+"
_LENGTH_BYTES = 4
# Fine enough to tell all signings apart, and too coarse to notice a shift or a change of unit.
_GRID = 500
_MOST_INK_POINTS = 2000
# Comparing shapes is slow, so only so many of the latest are compared that way.
_MOST_SHAPES = 20


class Record(NamedTuple):
    """`exact` is the same for the same signature. `loose` also finds it when it is disguised."""

    exact: bytes
    loose: bytes


def record_of(signature: Signature, *, by_shape: bool) -> Record:
    """The signature must have been judged, `by_shape` or by its movement.

    A movement keeps its ink too, as a picture of it may be offered later.
    """
    if not isinstance(signature, Trajectory):
        return Record(signature.pixels.tobytes(), _SHAPE + scans.fingerprints.packed(signature))
    means, noise = pen.fingerprint(signature)
    parts = [
        _MOVEMENT + np.append(means, noise).astype("<c8").tobytes(),
        _SHAPE + scans.fingerprints.packed(signature) if by_shape else _INK + _ink(signature),
    ]
    return Record(
        (means[-1].view(np.float64) * _GRID).round().astype("<i2").tobytes(),
        _SEVERAL + b"".join(len(part).to_bytes(_LENGTH_BYTES) + part for part in parts),
    )


def is_among(signature: Signature, loose: Sequence[bytes], *, by_shape: bool) -> bool:
    """Whether the signature copies one of these, of which the latest come first."""
    records = [dict(_parts(each)) for each in loose]
    if isinstance(signature, Trajectory):
        rows = [
            np.frombuffer(r[_MOVEMENT], "<c8").astype(complex) for r in records if _MOVEMENT in r
        ]
        earlier = [pen.Fingerprint(row[:-1].reshape(3, -1), row[-1].real) for row in rows]
        if earlier and pen.Originals(earlier).copied_by(signature).any():
            return True
    return by_shape and any(
        scans.fingerprints.is_copy(
            signature, each[_SHAPE] if _SHAPE in each else _drawn(each[_INK])
        )
        for each in records[:_MOST_SHAPES]
        if _SHAPE in each or _INK in each
    )


def _parts(record: bytes) -> Iterator[tuple[bytes, bytes]]:
    if record[:1] != _SEVERAL:
        yield record[:1], record[1:]
        return
    end = len(_SEVERAL)
    while end < len(record):
        begin = end + _LENGTH_BYTES
        end = begin + int.from_bytes(record[end:begin])
        yield record[begin : begin + 1], record[begin + 1 : end]


def _ink(signature: Trajectory) -> bytes:
    """The strokes with no timing, as pairs of half floats. A NaN ends each stroke."""
    places = signature.x + 1j * signature.y
    inked = places[signature.pen_down]
    places = (places - inked[0]) / np.abs(inked - inked[0]).max()
    stride = len(inked) // _MOST_INK_POINTS + 1
    strokes = [np.append(places[each[::stride]], np.nan) for each in visible_strokes(signature)]
    return bytes(np.concatenate(strokes).view(np.float64).astype("<f2"))


def _drawn(ink: bytes) -> bytes:
    x, y = np.frombuffer(ink, "<f2").reshape(-1, 2).T
    return scans.fingerprints.packed(Trajectory(np.nan_to_num(x), y, pen_down=~np.isnan(x)))
