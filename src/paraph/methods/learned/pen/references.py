"""One signer's pen references, prepared for matching."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph.ink.channels import Channels
from paraph.ink.copies.originals import Originals, as_original
from paraph.ink.devices import Devices, Numbers, Suited
from paraph.ink.motion import motion
from paraph.ink.taps import without_dots
from paraph.ink.triviality import intricacy
from paraph.methods.learned.matcher import Copy, Details, Evidence
from paraph.methods.learned.pen.descriptor import Descriptors
from paraph.methods.learned.pen.evidence import Reading
from paraph.methods.learned.pen.explaining import details
from paraph.methods.learned.pen.midway import averaged
from paraph.methods.learned.pen.settings import Settings
from paraph.methods.learned.pen.terms import case_of, offered_channels, usable_channels
from paraph.methods.learned.sampling import sample
from paraph.signature import Trajectory
from paraph.verification.reference_checks import Likeness

# Signatures of fewer points than this lie further apart, whoever wrote them.
_FEW_POINTS = 100
# A stranger's also lies far beyond the signer's own spread. Two references show none.
_TIMES_OWN_SPREAD, _LONE_PAIR = 2.5, 1.15
# Aligning so many pairs of frames takes about a tenth of a second, and following them two seconds.
_MOST_CELLS, _MOST_CELLS_FOR_COPIES = 40_000_000, 1_000_000_000
_FEW_REFERENCES = 3
_NEARLY = 0.99


class Norms(NamedTuple):
    """How far apart a signer's own signatures lie, read without and then with time.

    Past `strangeness`, two signatures are plainly by two people. `spreads` has evenly spaced
    quantiles of the mean distance between references.
    """

    strangeness: Floats
    spreads: Floats


class PenReferences:
    """Each query is judged on the channels that it shares with all that it is compared with."""

    def __init__(
        self,
        descriptors: Descriptors,
        norms: Norms,
        settings: Settings,
        signatures: Sequence[Trajectory],
    ) -> None:
        self._descriptors, self._norms, self._settings = descriptors, norms, settings
        self._signatures, self._devices = signatures, Devices(signatures)
        self._originals = Originals(list(map(as_original, signatures)))
        self._offers: dict[Numbers, Channels] = {}
        self._readings: dict[tuple[Numbers, bool], Reading] = {}
        self.groups = self._devices.groups

    @property
    def consistency(self) -> float | None:
        if len(group := self.sample(self.groups[0])) == 1:
            return None
        spreads = self._norms.spreads[int(self._offered(group).time)]
        distances = self._reading(group).distances
        spread = distances[np.isfinite(distances)].mean()
        return float(np.interp(spread, spreads, np.linspace(1, 0, len(spreads))))

    def sample(self, group: Numbers) -> Numbers:
        def is_affordable(chosen: Numbers) -> bool:
            signatures, timed = [self._signatures[n] for n in chosen], self._offered(chosen).time
            frames = sum(len(motion(each, timed=timed).place) for each in signatures)
            return frames**2 * len(self.groups) <= _MOST_CELLS

        return sample(group, is_affordable)

    def suited(self, query: Trajectory) -> Suited:
        return self._devices.suited(query)

    def may_be_flipped(self, query: Trajectory, among: Numbers) -> bool:
        timed = self._shared(query, among).time
        own = motion(query, timed=timed).outline
        outlines = np.array([each.outline for each in self._reading(among, timed).motions])
        return bool(np.abs(outlines @ own).sum() > _NEARLY * np.abs(outlines @ own.conj()).sum())

    def cases(self, among: Numbers) -> list[int]:
        return [case_of(self._offered(among))]

    def remoteness(self, among: Numbers) -> Floats:
        return self._reading(among).held_out[:, 0]

    def own_evidence(self, number: int, among: Numbers) -> Evidence:
        own = self._signatures[number]
        return self._reading(among, self._shared(own, among).time).evidence(own)

    def rough_evidence(self, place: int, among: Numbers) -> Evidence:
        return self._reading(among).held_out_evidence(place)

    def channels(self, query: Trajectory, among: Numbers) -> tuple[str, ...]:
        return self._shared(query, among).names

    def evidence(self, query: Trajectory, among: Numbers) -> Evidence | Copy:
        if copied := self._originals.copied_by(as_original(query)).nonzero()[0].tolist():
            return Copy(tuple(copied))
        reading = self._reading(among, self._shared(query, among).time)
        measured, found = reading.measure(query)
        if pair := averaged(reading, measured, found):
            return Copy(tuple(among[place] for place in pair))
        return reading.weigh(query, measured, found)

    def details(self, query: Trajectory, among: Numbers) -> Details:
        shared = self._shared(query, among)
        return details(query, self._reading(among, shared.time), shared)

    def likeness(self) -> Likeness:
        signatures, everyone = self._signatures, tuple(range(len(self._signatures)))
        cells = _MOST_CELLS_FOR_COPIES // len(signatures)
        copies = [
            self._originals.copied_by(as_original(s), n, cells) for n, s in enumerate(signatures)
        ]
        # Between two kinds of device, the shape may agree where the timing does not.
        ways = {self._offered(everyone).time} | ({False} if len(self.groups) > 1 else set())
        alike = [self._alike(self._distances(everyone, timed), timed) for timed in ways]
        marks = [intricacy(motion(without_dots(each), timed=False)) for each in signatures]
        simple = np.array(marks) < self._settings.intricacy[0]
        return Likeness(signatures, np.array(copies), np.any(alike, axis=0), simple)

    def _distances(self, everyone: Numbers, timed: bool) -> Floats:
        """Between each two of a sample, and from each of the rest to a few. Others are infinite."""
        chosen, distances = self.sample(everyone), np.full((len(everyone),) * 2, np.inf)
        distances[np.ix_(chosen, chosen)] = self._reading(chosen, timed).distances
        few = chosen[:: max(len(chosen) // _FEW_REFERENCES, 1)][:_FEW_REFERENCES]
        for number in sorted(set(everyone) - set(chosen)):
            moved, misplaced = (
                self._reading(few, timed).measure(self._signatures[number])[1].distances
            )
            distances[number, few] = moved * misplaced**self._settings.layout_in_distance
        return distances

    def _alike(self, distances: Floats, timed: bool) -> Mask:
        """The limit is loose, as a reference that passes it and still fits badly is set aside."""
        points = np.median([np.count_nonzero(each.pen_down) for each in self._signatures])
        limit = self._norms.strangeness[int(timed)] * min(max(_FEW_POINTS / points, 1) ** 0.5, 2)
        if len(self._signatures) <= 2:
            return np.asarray(distances < _LONE_PAIR * limit)
        own_spread = np.median(distances.min(axis=1))
        return np.asarray(distances < max(limit, _TIMES_OWN_SPREAD * own_spread))

    def _offered(self, among: Numbers) -> Channels:
        if among not in self._offers:
            self._offers[among] = offered_channels(self._signatures[n] for n in among)
        return self._offers[among]

    def _shared(self, query: Trajectory, among: Numbers) -> Channels:
        return self._offered(among) & usable_channels(query)

    def _reading(self, among: Numbers, timed: bool | None = None) -> Reading:
        """Each waits for the first query that needs it."""
        timed = self._offered(among).time if timed is None else timed
        if (among, timed) not in self._readings:
            chosen = [self._signatures[number] for number in among]
            reading = Reading(self._descriptors, self._settings, chosen, timed=timed)
            self._readings[among, timed] = reading
        return self._readings[among, timed]
