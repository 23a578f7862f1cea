"""The method `dtw`: time functions under DTW, against the spread of the signer's references."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import ClassVar

import numpy as np

from paraph._support.arrays import Floats
from paraph.dtw import cdist
from paraph.ink.channels import Channels, channels_of, shared_channels
from paraph.ink.time_functions import time_functions
from paraph.signature import Trajectory
from paraph.verification.template import Template

# References closer than this are one signature given twice, which counts once.
_SAME_SIGNATURE = 1e-5


@dataclass(frozen=True)
class PlainDtw:
    """`thresholds[n - 1]` serves n references, and the last one any more."""

    name: ClassVar[str] = "dtw"
    pen_only: ClassVar[bool] = True
    thresholds: tuple[float, ...]
    fitted_on: tuple[str, ...] = ()

    @staticmethod
    @cache
    def shipped() -> "PlainDtw":
        fitted = json.loads(files("paraph.methods").joinpath("plain_dtw.json").read_bytes())
        return PlainDtw(tuple(fitted["thresholds"]), tuple(fitted["fitted_on"]))

    def enroll(
        self,
        references: Sequence[Trajectory],
        *,
        forgeries: Sequence[Trajectory],
        others: Sequence[Trajectory],
    ) -> Template:
        return _DtwTemplate(references, self.thresholds)


class _DtwTemplate(Template):
    lowest_score = -10.0

    def __init__(self, references: Sequence[Trajectory], thresholds: Sequence[float]) -> None:
        self._offered = shared_channels(references)
        signals = [time_functions(reference) for reference in references]
        # Pressure is the last channel, and counts only where every signature compared has it.
        self._channels = min(signal.shape[1] for signal in signals)
        costs = _costs(signals, signals, self._channels)
        distinct = np.flatnonzero(~np.tril(costs < _SAME_SIGNATURE, -1).any(axis=1))
        self._references = [signals[index] for index in distinct]
        self._spreads = {self._channels: _spread(costs[np.ix_(distinct, distinct)])}
        self.threshold = thresholds[min(len(distinct), len(thresholds)) - 1]

    def channels(self, signature: Trajectory) -> tuple[str, ...]:
        shared = self._offered & channels_of(signature)
        return Channels(shared.time, shared.pressure).names

    def match(self, signatures: Sequence[Trajectory]) -> Floats:
        signals = [time_functions(signature) for signature in signatures]
        shared = np.array([min(signal.shape[1], self._channels) for signal in signals])
        scores = np.empty(len(signals))
        for channels in set(shared.tolist()):
            if channels not in self._spreads:
                among = _costs(self._references, self._references, channels)
                self._spreads[channels] = _spread(among)
            group = np.flatnonzero(shared == channels)
            costs = _costs([signals[index] for index in group], self._references, channels)
            scores[group] = -(costs.min(axis=1) + costs.mean(axis=1)) / self._spreads[channels]
        return scores


def _costs(a: list[Floats], b: list[Floats], channels: int) -> Floats:
    """The DTW cost for each point and channel, so that neither length nor device sets its scale."""
    rows = [signal[:, :channels] for signal in a]
    columns = rows if a is b else [signal[:, :channels] for signal in b]
    lengths = np.add.outer([len(signal) for signal in a], [len(signal) for signal in b])
    return np.asarray(cdist(rows, columns) ** 2 / (lengths * channels), np.float64)


def _spread(costs: Floats) -> float:
    """The root of the references' mean cost to each other; 1 for a single reference."""
    pairs = costs.size - len(costs)
    return math.sqrt(max(costs.sum() / pairs, _SAME_SIGNATURE)) if pairs else 1.0
