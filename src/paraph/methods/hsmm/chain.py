"""A left-to-right hidden semi-Markov model with explicit durations, in log space.

It starts in the first state, visits each in turn, and leaves the last with the last frame. Each
frame holds one symbol a feature, and features are independent given the state. The passes follow
Yu and Kobayashi (2003): their variables are [frame, state, frames left in it after this one].
"""

import math
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices
from paraph._support.compiling import inlined, kernel

Symbols = Indices

# Beside a term this much larger on the log scale, a term is lost in rounding.
_NEGLIGIBLE = 37.0


class Chain(NamedTuple):
    """Log probabilities: `emissions` is [feature, symbol, state], `durations` [state, d - 1]."""

    emissions: Floats
    durations: Floats


class Counts(NamedTuple):
    """How often each entry of a chain's tables was used."""

    emissions: Floats
    durations: Floats


def even_counts(sequences: Symbols, symbols: int, states: int, longest: int) -> Counts:
    """The counts if the states share out the frames evenly, with nothing said of durations.

    With one frame a state, this is the paper's emission table. `sequences` is [sequence, frame,
    feature].
    """
    _, frames, features = sequences.shape
    state = np.arange(frames)[:, None] * states // frames
    cells = (np.arange(features) * symbols + sequences) * states + state
    emissions = np.bincount(cells.ravel(), minlength=features * symbols * states)
    return Counts(
        emissions.reshape(features, symbols, states).astype(float), np.zeros((states, longest))
    )


def estimate(counts: Counts, smoothing: float) -> Chain:
    """`smoothing` is added to every count, so that nothing is impossible."""
    tables = (table + smoothing for table in counts)
    return Chain(*(np.log(table / table.sum(axis=1, keepdims=True)) for table in tables))


@kernel
def log_likelihoods(chain: Chain, sequences: Symbols) -> Floats:
    """log P(O) for each sequence."""
    found = np.empty(len(sequences))
    for index in range(len(sequences)):
        found[index] = forward(emitted(chain, sequences[index]), chain.durations)[-1, -1, 0]
    return found


@kernel
def expected_counts(chain: Chain, sequences: Symbols) -> Counts:
    """The expectation step of Baum and Welch."""
    emissions, durations = np.zeros(chain.emissions.shape), np.zeros(chain.durations.shape)
    states, longest = chain.durations.shape
    for sequence in sequences:
        local = emitted(chain, sequence)
        alpha, beta = forward(local, chain.durations), backward(local, chain.durations)
        total = alpha[-1, -1, 0]
        for t in range(len(sequence)):
            for j in _reachable(t, len(sequence), states, longest):
                entry, presence = _entry(alpha, t, j) + local[t, j] - total, 0.0
                for d in range(longest):
                    presence += _probability(alpha[t, j, d] + beta[t, j, d] - total)
                    durations[j, d] += _probability(entry + chain.durations[j, d] + beta[t, j, d])
                for feature in range(sequence.shape[1]):
                    emissions[feature, sequence[t, feature], j] += presence
    return Counts(emissions, durations)


@kernel
def emitted(chain: Chain, sequence: Symbols) -> Floats:
    """The log probability of each frame in each state."""
    local = np.zeros((len(sequence), len(chain.durations)))
    for t in range(len(sequence)):
        for feature in range(sequence.shape[1]):
            row = chain.emissions[feature, sequence[t, feature]]
            for j in range(len(row)):
                local[t, j] += row[j]
    return local


@kernel
def forward(local: Floats, durations: Floats) -> Floats:
    """log P(frames up to t, and this state at t), wherever a whole path passes."""
    states, longest = durations.shape
    alpha = np.full((len(local), states, longest), -np.inf)
    for t in range(len(local)):
        for j in _reachable(t, len(local), states, longest):
            entry = _entry(alpha, t, j)
            for d in range(longest):
                stay = alpha[t - 1, j, d + 1] if t > 0 and d + 1 < longest else -np.inf
                alpha[t, j, d] = _log_add(stay, entry + durations[j, d]) + local[t, j]
    return alpha


@kernel
def backward(local: Floats, durations: Floats) -> Floats:
    """log P(frames after t | this state at t), wherever a whole path passes."""
    states, longest = durations.shape
    beta = np.full((len(local), states, longest), -np.inf)
    beta[-1, -1, 0] = 0
    for t in range(len(local) - 2, -1, -1):
        for j in _reachable(t, len(local), states, longest):
            for d in range(1, longest):
                beta[t, j, d] = beta[t + 1, j, d - 1] + local[t + 1, j]
            if j + 1 < states:
                onward = -np.inf
                for d in range(longest):
                    onward = _log_add(onward, durations[j + 1, d] + beta[t + 1, j + 1, d])
                beta[t, j, 0] = onward + local[t + 1, j + 1]
    return beta


@inlined
def _reachable(t: int, frames: int, states: int, longest: int) -> range:
    left = frames - 1 - t
    return range(max(t // longest, states - 1 - left), min(t, states - 1 - left // longest) + 1)


@inlined
def _entry(alpha: Floats, t: int, state: int) -> float:
    """log P(frames before t, and the state begins at t)."""
    if t == 0 or state == 0:
        return 0.0 if t == state else -np.inf
    return float(alpha[t - 1, state - 1, 0])


@inlined
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log(1 + math.exp(low - high)) if high - low < _NEGLIGIBLE else high


@inlined
def _probability(logarithm: float) -> float:
    return math.exp(logarithm) if logarithm > -_NEGLIGIBLE else 0.0
