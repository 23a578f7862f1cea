"""Aligns a signature with a signer's references under one descriptor, and measures what differs."""

import cmath
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from paraph._support.arrays import Floats, Indices, Points, Singles
from paraph._support.compiling import short_kernel
from paraph.dtw import align
from paraph.ink.motion import Motion
from paraph.methods.learned.pen.blending import (
    PLACE,
    PRESSURE,
    PROGRESS,
    TILT,
    WIDTH,
    Departures,
    departures,
)
from paraph.methods.learned.pen.descriptor import OUTPUTS, Descriptor, windows
from paraph.methods.learned.pen.settings import Settings

_X, _PRESSED, _TILTED = PLACE.start, PRESSURE.start, TILT.start
_NO_PRESSURE, _NO_TILT = np.empty((0, 0)), np.empty(0, np.complex128)


class Aligner:
    """The references, turned to face one way and described."""

    def __init__(
        self, descriptor: Descriptor, settings: Settings, references: Sequence[Motion]
    ) -> None:
        self._descriptor, self._settings = descriptor, settings
        outlines = np.array([each.outline for each in references])
        shape = np.linalg.svd(outlines, full_matrices=False).Vh[0]
        self._outline = shape * _direction((outlines @ shape.conj()).sum())
        self._tilt = sum(m.tilt.sum() / len(m.tilt) for m in references if m.tilt is not None)
        frames = [self._frames(each) for each in references]
        self._packed = np.concatenate(frames)
        self._starts = np.array([0, *accumulate(map(len, frames))], np.intp)

    def measure(self, query: Motion) -> Departures:
        frames = self._frames(query)
        return self._departures(frames, np.array([0, len(frames)], np.intp))[0]

    def held_out(self) -> list[Departures]:
        """Each reference against the rest, or nothing for a lone one."""
        return self._departures(self._packed, self._starts) if len(self._starts) > 2 else []

    def paths(self, query: Motion) -> list[Indices]:
        """The alignment with each reference, as rows of (query's frame, reference's frame)."""
        frames = self._frames(query)
        return [self._path(frames, number) for number in range(len(self._starts) - 1)]

    def side_by_side(self, query: Motion, numbers: Sequence[int]) -> list[Floats]:
        """The query's frames, and then those of these references at the matching moments."""
        frames = self._frames(query)
        laid = [along(self._path(frames, n), self._reference(n)) for n in numbers]
        return [frames.astype(np.float64), *laid]

    def _reference(self, number: int) -> Singles:
        return self._packed[self._starts[number] : self._starts[number + 1]]

    def _path(self, frames: Singles, number: int) -> Indices:
        pair = frames[:, :OUTPUTS], self._reference(number)[:, :OUTPUTS]
        return align(*pair, penalty=self._settings.penalty).path

    def _departures(self, frames: Singles, starts: Indices) -> list[Departures]:
        penalty, sharpness = self._settings.penalty, self._settings.sharpness
        traits, distances, shares, differences, lags = departures(
            frames, starts, self._packed, self._starts, penalty, sharpness
        )
        return [
            Departures(traits[n], distances[n], shares[a:b], differences[a:b], lags[a:b])
            for n, (a, b) in enumerate(pairwise(starts.tolist()))
        ]

    def _frames(self, motion: Motion) -> Singles:
        match = complex(np.vdot(motion.outline, self._outline))
        turn = _direction(match + self._settings.reluctance_to_turn * (1 - abs(match) ** 2) ** 2)
        tilt, tilt_turn = _NO_TILT if motion.tilt is None else motion.tilt, 0j
        if motion.tilt is not None:
            # The pen may or may not have turned with the writing, so it follows as far as helps.
            angle, wanted = cmath.phase(turn), cmath.phase(self._tilt * tilt.sum().conjugate())
            tilt_turn = cmath.rect(1, min(max(wanted, min(angle, 0)), max(angle, 0)))
        described = self._descriptor.run(windows(motion.velocity * turn, motion.contact)).described
        pressure = _NO_PRESSURE if motion.pressure is None else motion.pressure
        return _laid_out(described, motion.place * turn, pressure, tilt * tilt_turn)


@short_kernel
def _laid_out(described: Singles, place: Points, pressure: Floats, tilt: Points) -> Singles:
    frames = np.zeros((len(place), WIDTH), np.float32)
    for i in range(len(place)):
        for column in range(OUTPUTS):
            frames[i, column] = described[i, column]
        frames[i, _X], frames[i, _X + 1] = place[i].real, place[i].imag
        frames[i, PROGRESS] = i / len(place)
        for column in range(pressure.shape[1]):
            frames[i, _PRESSED + column] = pressure[i, column]
        if len(tilt):
            frames[i, _TILTED], frames[i, _TILTED + 1] = tilt[i].real, tilt[i].imag
    return frames


def along(path: Indices, values: Floats | Singles) -> Floats:
    """A reference's values at each frame of the query."""
    firsts = path[:, 0].searchsorted(np.arange(path[-1, 0] + 1))
    sums = np.add.reduceat(values[path[:, 1]], firsts, dtype=np.float64)
    return np.asarray((sums.T / np.bincount(path[:, 0])).T)


def _direction(point: complex) -> complex:
    return cmath.rect(1, cmath.phase(point))
