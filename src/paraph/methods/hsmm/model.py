"""One signer's model, from the frames of their references, under any setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices
from paraph.errors import ArgumentError, require_whole
from paraph.ink.channels import Channels
from paraph.methods.hsmm.chain import (
    Chain,
    Symbols,
    estimate,
    even_counts,
    expected_counts,
    log_likelihoods,
)
from paraph.methods.hsmm.clusters import CLUSTERS, Codebook
from paraph.methods.hsmm.frames import ADDED_FEATURES, FRAMES, PAPER_FEATURES, to_frames
from paraph.signature import Trajectory

# The log of the total time follows a t distribution, at least this wide.
_LEAST_TIME_SPREAD = 0.05
_TIME_FREEDOM = 4


class Observations(NamedTuple):
    """`values` is [signature, frame, feature]."""

    names: tuple[str, ...]
    values: Floats
    log_seconds: Floats

    def take(self, rows: Indices) -> "Observations":
        return Observations(self.names, self.values[rows], self.log_seconds[rows])


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The defaults are the improved setting.

    Without `weights`, all features share one chain, which multiplies their probabilities. With
    them, each named feature has its own, and their probabilities are added by weight.
    """

    weights: Mapping[str, float] | None = None
    states: int = 40
    longest_duration: int = 3
    iterations: int = 3
    smoothing: float = 0.5
    cluster_each_signature: bool = False
    virtual_strokes: bool = True
    time_weight: float = 4.0

    def __post_init__(self) -> None:
        for name in ("states", "longest_duration", "iterations"):
            require_whole(name, getattr(self, name))
        states, longest = self.states, self.longest_duration
        if not max(states, longest) <= FRAMES <= states * longest:
            raise ArgumentError(f"{states} states of 1 to {longest} frames cannot make {FRAMES}")
        weights = self.weights or {}
        if not set(weights) <= {*PAPER_FEATURES, *ADDED_FEATURES}:
            raise ArgumentError(f"the features are {', '.join(PAPER_FEATURES + ADDED_FEATURES)}")
        amounts = (self.smoothing, self.time_weight, *weights.values())
        if not (all(isinstance(a, Real) and 0 <= a < np.inf for a in amounts) and self.smoothing):
            raise ArgumentError("weights must be finite and from 0 up, and smoothing above 0")

    def observe(self, signatures: Sequence[Trajectory], channels: Channels) -> Observations:
        framed = [to_frames(s, channels, virtual_strokes=self.virtual_strokes) for s in signatures]
        wanted = [name for name in framed[0].features if not self.weights or self.weights.get(name)]
        # Where the device has none of the weighted features, there is always velocity.
        names = tuple(wanted or ["velocity"])
        values = np.array([np.transpose([f.features[name] for name in names]) for f in framed])
        if self.cluster_each_signature:
            for own in values[:, None]:
                own[:] = Codebook(own, names).symbols(own)
        return Observations(names, values, np.log([frames.seconds for frames in framed]))


class SignerModel:
    def __init__(self, setting: Setting, references: Observations) -> None:
        self._setting = setting
        self._codebook = None
        if not setting.cluster_each_signature:
            self._codebook = Codebook(references.values, references.names)
        self._chains = [self._train(group) for group in self._symbols(references)]
        self._usual_time = references.log_seconds.mean()
        self._time_variance = references.log_seconds.var() + _LEAST_TIME_SPREAD**2

    def chain_scores(self, observed: Observations) -> Floats:
        """log P(O) as [chain, signature]."""
        groups = zip(self._chains, self._symbols(observed), strict=True)
        return np.array([log_likelihoods(chain, symbols) for chain, symbols in groups])

    def scores(self, observed: Observations) -> Floats:
        """The log probability for each frame and feature, less the cost of an unusual time."""
        by_chain, weights = self.chain_scores(observed), self._setting.weights
        if weights:
            total = weighted_sum(by_chain, [weights.get(name) or 1 for name in observed.names])
        else:
            total = by_chain[0] / len(observed.names)
        oddness = (observed.log_seconds - self._usual_time) ** 2 / self._time_variance
        time_cost = self._setting.time_weight * np.log1p(oddness / _TIME_FREEDOM)
        return np.asarray((total - time_cost) / FRAMES, np.float64)

    def _symbols(self, observed: Observations) -> list[Symbols]:
        """Each chain's share of the features."""
        values = observed.values
        symbols = self._codebook.symbols(values) if self._codebook else values.astype(np.intp)
        if not self._setting.weights:
            return [np.ascontiguousarray(symbols)]
        return [symbols[:, :, [feature]].copy() for feature in range(len(observed.names))]

    def _train(self, sequences: Symbols) -> Chain:
        setting = self._setting
        counts = even_counts(sequences, CLUSTERS, setting.states, setting.longest_duration)
        for _ in range(setting.iterations):
            counts = expected_counts(estimate(counts, setting.smoothing), sequences)
        return estimate(counts, setting.smoothing)


def weighted_sum(log_probabilities: Floats, weights: Sequence[float]) -> Floats:
    """The log of the paper's overall probability, from [feature, signature]."""
    shares = np.divide(weights, sum(weights))
    used = shares > 0
    terms = log_probabilities[used] + np.log(shares[used])[:, None]
    return np.asarray(np.logaddexp.reduce(terms), np.float64)
