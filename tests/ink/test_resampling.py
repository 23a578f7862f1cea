import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from paraph import Trajectory
from paraph.ink.interpolation import monotone_cubic
from paraph.ink.resampling import Samples


@given(st.integers(0, 1000))
def test_interpolation_equals_scipy_between_the_end_intervals(seed):
    random = np.random.default_rng(seed)
    times, values = random.uniform(0.1, 3, 20).cumsum(), random.normal(size=20).round(1)
    at = np.linspace(times[1], times[-2], 200)
    expected = PchipInterpolator(times, values)(at)
    np.testing.assert_allclose(monotone_cubic(at, times, values, 0.0), expected, atol=1e-12)


def test_a_lift_is_bridged_with_pressure_0():
    t = np.array([0, 0.01, 0.05, 0.06])
    samples = Samples(Trajectory(t * 100, t, t, pressure=[5, 6, 7, 8], pen_down=[1, 1, 0, 1]))
    assert samples.x == pytest.approx(range(7))
    assert samples.pressure.tolist() == [5, 6, 0, 0, 0, 0, 8]


def test_hovering_before_and_after_is_cut():
    samples = Samples(Trajectory(range(5), range(5), pen_down=[0, 1, 1, 1, 0]))
    assert samples.x.tolist() == [1, 2, 3]


def test_ties_and_small_steps_back_are_ordinary():
    t = [0, 0.01, 0.01, 0.009, 0.02, 0.03]
    assert Samples(Trajectory([0, 1, 1.1, 1.2, 2, 3], range(6), t)).x.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("t", [None, [7, 7, 7]])
def test_without_a_clock_points_are_taken_as_100_hz(t):
    assert Samples(Trajectory([3, 1, 2], [0, 1, 2], t)).x.tolist() == [3, 1, 2]


def test_tilt_takes_the_short_way_past_north():
    signature = Trajectory([0, 1], [0, 1], [0, 0.02], azimuth=[350, 10], altitude=[60, 60])
    assert Samples(signature).tilt[1] == pytest.approx(0.5 * np.cos(np.radians(10)))
