"""As little of an accepted signature as it takes to know it again, by movement or by shape.

Stores hold these records, so each kind of part must stay readable.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraph import scans
from paraph.ink.copies.fingerprints import Fingerprint
from paraph.ink.copies.originals import Original, Originals, as_original
from paraph.ink.copies.recordings import Ink
from paraph.signature import Signature, Trajectory

# A part starts with its kind. A record is one part, or `_SEVERAL` and parts behind their lengths.
_OUTLINE, _SHAPE, _INK, _SEVERAL = b"p", b"s", b"i", b"+"
_LENGTH_BYTES = 4
# Fine enough to tell all signings apart, and too coarse to notice a shift or a change of unit.
_GRID = 500
# Comparing shapes is slow, so only so many of the latest are compared that way.
_MOST_SHAPES = 20


class Record(NamedTuple):
    """`exact` is the same for the same signature. `loose` also finds it when it is disguised."""

    exact: bytes
    loose: bytes


def record_of(signature: Signature, *, by_shape: bool) -> Record:
    """The signature must be fit to judge. A pen signature may have been judged `by_shape`."""
    if not isinstance(signature, Trajectory):
        return Record(signature.pixels.tobytes(), _SHAPE + scans.fingerprints.packed(signature))
    original = as_original(signature)
    (means, noise), ink = original.fingerprint, original.ink
    assert ink is not None
    inked = np.concatenate([[ink.grid], ink.places.real, ink.places.imag, ink.waits])
    parts = [
        _OUTLINE + np.append(means, noise).astype("<c8").tobytes(),
        _INK + inked.astype("<f4").tobytes(),
        *([_SHAPE + scans.fingerprints.packed(signature)] if by_shape else []),
    ]
    return Record(
        (means[-1].view(np.float64) * _GRID).round().astype("<i2").tobytes(),
        _SEVERAL + b"".join(len(part).to_bytes(_LENGTH_BYTES) + part for part in parts),
    )


class Trace:
    """The `loose` part of a record, opened."""

    def __init__(self, loose: bytes) -> None:
        self._parts = dict(_parts(loose))

    @cached_property
    def movement(self) -> Original | None:
        return _original(self._parts) if _OUTLINE in self._parts else None

    @cached_property
    def shape(self) -> bytes:
        """A movement is drawn, as a picture of it may be offered later."""
        if _SHAPE in self._parts or _INK not in self._parts:
            return self._parts.get(_SHAPE, b"")
        return _drawn(self._parts[_INK])

    def is_among(self, earlier: Sequence["Trace"]) -> bool:
        """Whether it copies one of these, the latest first, in the terms that it was judged by."""
        movements = [each.movement for each in earlier if self.movement and each.movement]
        if self.movement and movements and Originals(movements).copied_by(self.movement).any():
            return True
        return _SHAPE in self._parts and any(
            scans.fingerprints.is_copy(self.shape, each.shape) for each in earlier[:_MOST_SHAPES]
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


def _original(parts: dict[bytes, bytes]) -> Original:
    row = np.frombuffer(parts[_OUTLINE], "<c8").astype(complex)
    ink = _ink(parts[_INK]) if _INK in parts else None
    return Original(Fingerprint(row[:-1].reshape(3, -1), row[-1].real), ink)


def _ink(part: bytes) -> Ink:
    numbers = np.frombuffer(part, "<f4").astype(np.float64)
    x, y, waits = numbers[1:].reshape(3, -1)
    return Ink(x + 1j * y, waits, float(numbers[0]))


def _drawn(part: bytes) -> bytes:
    places, waits, _ = _ink(part)
    lifts = np.flatnonzero(waits == 0)
    places, down = np.insert(places, lifts, 0), np.insert(np.ones(len(places)), lifts, 0)
    return scans.fingerprints.packed(Trajectory(places.real, places.imag, pen_down=down))
