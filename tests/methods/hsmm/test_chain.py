import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from paraph.methods.hsmm import chain as hsmm

SYMBOLS, FEATURES = 3, 2


@st.composite
def cases(draw):
    states, longest = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    frames = draw(st.integers(states, states * longest))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    shapes = (FEATURES, SYMBOLS, states), (states, longest)
    chain = hsmm.estimate(hsmm.Counts(*(random.uniform(size=shape) for shape in shapes)), 0.01)
    return chain, random.integers(SYMBOLS, size=(frames, FEATURES))


def every_path(chain, sequence):
    """Each choice of durations, with its states and its joint probability with the sequence."""
    states, longest = chain.durations.shape
    for durations in itertools.product(range(1, longest + 1), repeat=states):
        if sum(durations) == len(sequence):
            path = np.repeat(range(states), durations)
            emitting = chain.emissions[range(FEATURES), sequence, path[:, None]].sum()
            lasting = chain.durations[range(states), np.subtract(durations, 1)].sum()
            yield durations, path, np.exp(emitting + lasting)


@given(cases())
def test_the_probability_equals_the_sum_over_every_path(case):
    chain, sequence = case
    expected = sum(probability for *_, probability in every_path(chain, sequence))
    assert hsmm.log_likelihoods(chain, sequence[None])[0] == pytest.approx(np.log(expected))


@given(cases())
def test_equation_4_holds_at_every_t(case):
    chain, sequence = case
    local = hsmm.emitted(chain, sequence)
    joint = hsmm.forward(local, chain.durations) + hsmm.backward(local, chain.durations)
    expected = hsmm.log_likelihoods(chain, sequence[None])[0]
    np.testing.assert_allclose(logsumexp(joint, axis=(1, 2)), expected)


@given(cases())
def test_expected_counts_equal_the_weighted_counts_of_every_path(case):
    chain, sequence = case
    emissions, durations = map(np.zeros_like, chain)
    paths = list(every_path(chain, sequence))
    for lengths, path, probability in paths:
        share = probability / sum(each[2] for each in paths)
        np.add.at(emissions, (range(FEATURES), sequence, path[:, None]), share)
        durations[range(len(lengths)), np.subtract(lengths, 1)] += share
    found = hsmm.expected_counts(chain, sequence[None])
    np.testing.assert_allclose(found.emissions, emissions, atol=1e-12)
    np.testing.assert_allclose(found.durations, durations, atol=1e-12)


def test_re_estimation_raises_the_likelihood_and_finds_the_durations():
    sequences = np.array([np.repeat([0, 1, 2], [2 + n % 2, 7 - n % 2, 3]) for n in range(8)])
    sequences = sequences[:, :, None].copy()
    counts, totals = hsmm.even_counts(sequences, SYMBOLS, 3, 8), []
    for _ in range(8):
        chain = hsmm.estimate(counts, 1e-9)
        totals.append(hsmm.log_likelihoods(chain, sequences).sum())
        counts = hsmm.expected_counts(chain, sequences)
    assert np.diff(totals).min() > -1e-6
    assert np.exp(chain.durations) @ np.arange(1, 9) == pytest.approx([2.5, 6.5, 3], abs=0.01)


def test_with_every_duration_1_it_is_the_papers_product_of_frequencies():
    sequences = np.random.default_rng(0).integers(SYMBOLS, size=(9, 2000, 1))
    chain = hsmm.estimate(hsmm.even_counts(sequences, SYMBOLS, 2000, 1), 1e-12)
    frequencies = (sequences == sequences[0]).mean(axis=0)
    assert frequencies.prod() == 0  # too small for a float, hence the log space
    assert hsmm.log_likelihoods(chain, sequences[:1])[0] == pytest.approx(np.log(frequencies).sum())
