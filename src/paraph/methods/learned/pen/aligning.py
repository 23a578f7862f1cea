"""Aligns a signature with a signer's references under one descriptor, and measures what differs."""

import cmath
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from paraph._support.arrays import Floats, Indices, Points, Singles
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


class Aligner:
    """The references, turned to face one way and described."""

    def __init__(
        self, descriptor: Descriptor, settings: Settings, references: Sequence[Motion]
    ) -> None:
        self._descriptor, self._settings = descriptor, settings
        outlines = np.array([each.outline for each in references])
        shape = np.linalg.svd(outlines, full_matrices=False).Vh[0]
        self._outline = shape * _direction((outlines @ shape.conj()).sum())
        self._tilt = sum(each.tilt.mean() for each in references if each.tilt is not None)
        frames = [self._frames(each) for each in references]
        self._packed = np.concatenate(frames)
        self._starts = np.array([0, *accumulate(map(len, frames))], np.intp)

    def measure(self, query: Motion) -> Departures:
        return self._departures(self._frames(query), -1)

    def held_out(self, number: int) -> Departures:
        """One of several references, against the rest."""
        return self._departures(self._reference(number), number)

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

    def _departures(self, frames: Singles, skip: int) -> Departures:
        penalty, sharpness = self._settings.penalty, self._settings.sharpness
        return Departures(*departures(frames, self._packed, self._starts, skip, penalty, sharpness))

    def _frames(self, motion: Motion) -> Singles:
        match = complex(np.vdot(motion.outline, self._outline))
        turn = _direction(match + self._settings.reluctance_to_turn * (1 - abs(match) ** 2) ** 2)
        frames = np.zeros((len(motion.place), WIDTH), np.float32)
        inputs = windows(motion.velocity * turn, motion.contact)
        frames[:, :OUTPUTS] = self._descriptor.run(inputs).described
        frames[:, PLACE] = _columns(motion.place * turn)
        frames[:, PROGRESS] = np.arange(len(frames)) / len(frames)
        if motion.pressure is not None:
            frames[:, PRESSURE] = motion.pressure
        if motion.tilt is not None:
            # The pen may or may not have turned with the writing, so it follows as far as helps.
            angle, wanted = cmath.phase(turn), cmath.phase(self._tilt * motion.tilt.sum().conj())
            tilt_turn = cmath.rect(1, min(max(wanted, min(angle, 0)), max(angle, 0)))
            frames[:, TILT] = _columns(motion.tilt * tilt_turn)
        return frames


def along(path: Indices, values: Floats | Singles) -> Floats:
    """A reference's values at each frame of the query."""
    firsts = path[:, 0].searchsorted(np.arange(path[-1, 0] + 1))
    sums = np.add.reduceat(values[path[:, 1]], firsts, dtype=np.float64)
    return np.asarray((sums.T / np.bincount(path[:, 0])).T)


def _direction(point: complex) -> complex:
    return cmath.rect(1, cmath.phase(point))


def _columns(points: Points) -> Floats:
    return points[:, None].view(np.float64)
