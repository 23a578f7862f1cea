import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import det_curve

from paraph import ArgumentError
from paraph.evaluation.rates import Ranking, equal_error_rate, error_curve, least_cost

scores = st.lists(st.integers(-6, 6) | st.floats(-6, 6), min_size=1, max_size=40)


@given(scores, scores)
def test_eer_equals_the_root_of_scikit_learns_curve(peer_eer, genuine, forged):
    assert equal_error_rate(genuine, forged) == pytest.approx(peer_eer(genuine, forged), abs=1e-8)


@given(scores, scores)
def test_curve_holds_scikit_learns_points(genuine, forged):
    curve = error_curve(genuine, forged)
    accepts, rejects, thresholds = det_curve(
        [1] * len(genuine) + [0] * len(forged), genuine + forged
    )
    at = curve.thresholds.searchsorted(thresholds)
    assert curve.false_accept[at] == pytest.approx(accepts)
    assert curve.false_reject[at] == pytest.approx(rejects)


@given(scores, scores, st.integers(0, 99))
def test_weights_act_as_repeats(genuine, forged, seed):
    times = [np.random.default_rng(seed).integers(0, 3, len(side)) for side in (genuine, forged)]
    times[0][0] = times[1][0] = 1
    weighted = Ranking(genuine, forged).curve(times[0] * 1.0, times[1] * 1.0).equal_error_rate
    repeated = equal_error_rate(np.repeat(genuine, times[0]), np.repeat(forged, times[1]))
    assert weighted == pytest.approx(repeated)


def test_known_cases():
    assert [equal_error_rate([score], [0]) for score in (1, 0, -1)] == [0, 0.5, 1]
    random = np.random.default_rng(0)
    curve = error_curve(random.normal(2, 1, 50_000), random.normal(0, 1, 50_000))
    assert curve.equal_error_rate == pytest.approx(0.1587, abs=0.004)
    assert curve.equal_error_threshold == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("forged", [[], [np.nan], [[1]]])
def test_refuses_what_has_no_error_rate(forged):
    with pytest.raises(ArgumentError):
        equal_error_rate([1], forged)


@given(scores, scores)
def test_least_cost_is_the_cllr_after_scikit_learns_isotonic_fit(genuine, forged):
    ranks = np.unique(genuine + forged, return_inverse=True)[1]
    labels = np.repeat([1, 0], [len(genuine), len(forged)])
    weights = 1 / np.bincount(labels)[labels]
    chance = IsotonicRegression().fit_transform(ranks, labels, sample_weight=weights)
    expected = -weights @ np.log2(np.where(labels, chance, 1 - chance)) / 2
    assert least_cost(genuine, forged) == pytest.approx(expected, abs=1e-9)
