"""The evidence on a query: how it differs from the references, and how they do from each other."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.filters import gaussian, straying
from paraph.ink.motion import Motion, motion, slowness
from paraph.ink.taps import readings, without_dots, without_stray_taps
from paraph.ink.triviality import intricacy
from paraph.methods.learned.matcher import Evidence
from paraph.methods.learned.own_metric import OwnMetric
from paraph.methods.learned.pen.aligning import Aligner
from paraph.methods.learned.pen.blending import Departures
from paraph.methods.learned.pen.descriptor import OUTPUTS, Descriptors
from paraph.methods.learned.pen.settings import Settings
from paraph.methods.learned.pen.terms import TERMS, case_of, offered_channels, usable_channels
from paraph.signature import Trajectory

# The terms up to this one are distances, which the references also have from each other.
_DISTANCES = list(TERMS).index("shape of slow writing") + 1
_PHRASE = gaussian(8.0)


class Reading:
    """The references under one descriptor: at their own pace if `timed`, or else at one speed.

    `held_out` has the evidence on each against the rest, and `baseline` the mean of its distances,
    or 0 for a lone one. `moved` is the descriptor's distance between each two, and `distances`
    counts layout too. Both are infinite from one to itself.
    """

    def __init__(
        self,
        descriptors: Descriptors,
        settings: Settings,
        signatures: Sequence[Trajectory],
        *,
        timed: bool,
    ) -> None:
        self.settings, self._timed, self._offered = settings, timed, offered_channels(signatures)
        self.motions = motions = [motion(s, timed=timed) for s in without_stray_taps(signatures)]
        self.aligner, count = Aligner(descriptors[timed], settings, motions), len(motions)
        bodies = [motion(without_dots(each), timed=timed) for each in signatures]
        self._sizes = [each.log_size for each in motions]
        self._pauses = sum(each.log_pauses for each in bodies) / count

        # A slow hand repeats its shape better than its timing, so shape takes timing's place.
        pace = sum(each.log_pace for each in motions) / count
        self._shape_share = min(max(pace, 0), settings.most_pace) * timed
        self._shapes = None
        if self._shape_share:
            self._shapes = Reading(descriptors, settings, signatures, timed=False)

        own = self.aligner.held_out()
        self._metric = OwnMetric([each.differences for each in own], OUTPUTS, settings.shrinkage)
        least, most = settings.slowness_seen
        self._signer = (
            min(max(sum(map(slowness, motions)) / count, least), most),
            min(max(pace, -settings.most_pace), settings.most_pace),
            sum(math.log(straying(each.lags, _PHRASE) + 0.1) for each in own) / count,
        )
        marks = median(map(intricacy, bodies))
        self._caution = settings.caution_for_marks * max(math.log(settings.intricacy[1] / marks), 0)

        self.baseline, self.held_out = np.zeros(len(TERMS)), np.empty((len(own), len(TERMS)))
        self.moved, self.distances = np.full((2, count, count), np.inf)
        for n, found in enumerate(own):
            self.moved[n], misplaced = found.distances
            self.distances[n] = self.moved[n] * misplaced**settings.layout_in_distance
            shape = self._shapes.held_out[n, 0] if self._shapes else 0
            others = self._sizes[:n] + self._sizes[n + 1 :]
            self.held_out[n] = self._values(found, motions[n], bodies[n], others, shape)
            self.baseline[:_DISTANCES] += self.held_out[n, :_DISTANCES] / count

    def measure(self, query: Trajectory) -> tuple[Motion, Departures]:
        """With those of the dots at its ends that bring it nearest. The rest are stray taps."""
        power = self.settings.layout_in_distance
        motions = [motion(each, timed=self._timed) for each in readings(query)]
        measured = [(each, self.aligner.measure(each)) for each in motions]
        return min(measured, key=lambda pair: pair[1].traits[0] * pair[1].traits[1] ** power)

    def evidence(self, query: Trajectory) -> Evidence:
        return self.weigh(query, *self.measure(query))

    def held_out_evidence(self, place: int) -> Evidence:
        """On one reference. It is only rough, as that reference helped to measure the others."""
        baseline = (self.held_out.sum(axis=0) - self.held_out[place]) / (len(self.held_out) - 1)
        baseline[_DISTANCES:] = 0
        return Evidence(self.held_out[place], baseline, case_of(self._offered), self._caution)

    def weigh(self, query: Trajectory, measured: Motion, found: Departures) -> Evidence:
        """The values of terms that lack their channels mean nothing."""
        body, shape = motion(without_dots(query), timed=self._timed), 0.0
        if self._shapes:
            shape = math.log(max(self._shapes.measure(query)[1].traits[0], self.settings.floors[0]))
        values = self._values(found, measured, body, self._sizes, shape)
        case = case_of(self._offered & usable_channels(query))
        return Evidence(values, self.baseline, case, self._caution)

    def _values(
        self,
        found: Departures,
        measured: Motion,
        body: Motion,
        sizes: list[float],
        shape: float,
    ) -> Floats:
        """In the order of `TERMS`. `sizes` and `shape` are logarithms."""
        settings, nearest = self.settings, min(found.distances[0].tolist())
        logs = list(map(math.log, map(max, [*found.traits.tolist(), nearest], settings.floors)))
        resized = sum(abs(measured.log_size - each) for each in sizes) / len(sizes)
        unusual = float(self._metric.lengths(found.differences) @ found.shares)
        most = settings.most_for_pauses
        return np.array(
            [
                *logs,
                math.log(resized + settings.least_size_change),
                math.log(max(unusual, settings.floors[0])),
                self._shape_share * (shape - logs[0]),
                max(logs[1] - math.log(settings.foreign_layout), 0),
                min(max(body.log_pauses - self._pauses, -most), most),
                *self._signer,
            ]
        )
