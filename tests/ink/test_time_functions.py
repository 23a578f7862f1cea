import gc
import weakref

import numpy as np
import pytest

from paraph import Trajectory
from paraph.ink.time_functions import NAMES, time_functions


def test_follow_the_exact_kinematics_of_an_ellipse():
    t = np.arange(0, 8, 0.005)
    signature = Trajectory(3 * np.cos(4 * t), np.sin(4 * t), t, pressure=2 + np.sin(t))
    t = t[::2]
    vx, vy, ax, ay = -3 * np.sin(4 * t), np.cos(4 * t), -3 * np.cos(4 * t), -np.sin(4 * t)
    speed, cross = np.hypot(vx, vy), np.abs(vx * ay - vy * ax)
    exact = [vx, vy, speed, np.arctan2(vx, vy), vy / speed, vx / speed, cross / speed**2]
    exact += [(vx * ax + vy * ay) / speed, cross / speed, np.hypot(ax, ay)]
    exact += [np.log(speed**3 / cross), np.sin(t)]
    found = time_functions(signature)
    for name, signal, expected in zip(NAMES, found.T, exact, strict=True):
        assert np.corrcoef(signal[9:-9], expected[9:-9])[0, 1] > 0.98, name
        assert (signal.mean(), signal.std()) == pytest.approx((0, 1), abs=1e-9)


def test_a_signature_is_not_kept_after_its_last_use(signer):
    signature = signer.genuine(0)
    remembered = [weakref.ref(signature), weakref.ref(time_functions(signature))]
    del signature
    gc.collect()
    assert [each() for each in remembered] == [None, None]
