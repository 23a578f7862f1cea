import numpy as np
import pytest

from paraph import Trajectory
from paraph.ink.timing import TICK, strokes_only
from paraph.simulation.devices import as_in_browser, resampled


@pytest.fixture(scope="module")
def ink_only(references):
    """As from a device that records nothing in the air, and has no flag for lifts."""
    whole = references[0]
    down = whole.pen_down
    return Trajectory(whole.x[down], whole.y[down], whole.t[down])


def lifts(signature):
    return np.count_nonzero(~strokes_only(signature, timed=True)[0].joined) - 1


def test_what_is_recorded_in_the_air_changes_nothing(references, ink_only):
    (flagged, in_air), (inferred, in_gaps) = (
        strokes_only(each, timed=True) for each in (references[0], ink_only)
    )
    assert lifts(ink_only) > 0
    np.testing.assert_array_equal(flagged[1:], inferred[1:])
    assert in_air == in_gaps > 0


@pytest.mark.parametrize("rate", [60, 240])
def test_lifts_that_a_resampler_filled_are_found_again(ink_only, rate):
    assert lifts(resampled(ink_only, rate)) == lifts(ink_only)


def test_whole_pixels_at_an_even_speed_are_still_ink():
    n = np.arange(200)
    assert lifts(Trajectory(3 * n, np.round(40 * np.sin(n / 15)), n / 100)) == 0


def test_without_time_the_pen_moves_at_one_speed(references):
    signature = references[0]
    points, clock, joined = strokes_only(signature, timed=False)[0]
    lengths = np.hypot(np.diff(signature.x[points]), np.diff(signature.y[points]))[joined[:-1]]
    waits = np.diff(clock)[joined[:-1]]
    np.testing.assert_allclose(waits, lengths * waits.sum() / lengths.sum(), atol=1.5)


def test_the_longest_signature_is_played_in_half_a_minute():
    n = np.arange(100_000)
    slow = Trajectory(np.cos(n / 50) + n / 900, np.sin(n / 40), n * 0.005, pen_down=n % 3 > 0)
    assert strokes_only(slow, timed=True)[0].clock[-1] == 3000 * TICK


def test_the_simulated_browser_thins_whole_pixels_and_keeps_the_strokes(references):
    seen = as_in_browser(references[0], np.random.default_rng(0))
    inked = seen.pen_down[1:] & seen.pen_down[:-1]
    assert (seen.pressure, seen.azimuth, seen.device) == (None, None, None)
    assert not (seen.x % 1).any()
    assert np.hypot(np.diff(seen.x), np.diff(seen.y))[inked].min() > 5
    assert 0.016 <= np.median(np.diff(seen.t)[inked]) < 0.04
    assert lifts(seen) == lifts(references[0])
