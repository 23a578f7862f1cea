import copy

import numpy as np
import pytest

from paraph import SignatureError, Trajectory
from paraph.ink.channels import channels_of
from paraph.limits import MAX_POINTS

X, Y = [0, 1, 2], [5, 7, 6]


def test_is_immutable_and_keeps_its_own_copy():
    x = np.array(X, float)
    original = Trajectory(x, Y, X, device="pad")
    x[0] = 99
    for signature in (original, copy.deepcopy(original)):
        assert (signature.x.tolist(), signature.device) == (X, "pad")
        with pytest.raises(ValueError, match="read-only"):
            signature.x[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            signature.pen_down.flags.writeable = True
        with pytest.raises(AttributeError):
            signature.device = "other"


@pytest.mark.parametrize(
    ("channels", "down", "has_pressure"),
    [
        ({}, [1, 1, 1], False),
        ({"pressure": [3, 0, 4]}, [1, 0, 1], True),
        ({"pressure": [0.5, 0, 0.5]}, [1, 0, 1], False),
        ({"pressure": [0, 0, 0]}, [1, 1, 1], False),
        ({"pressure": [3, 0, 4], "pen_down": [False, True, True]}, [0, 1, 1], True),
    ],
)
def test_contact_and_pressure(channels, down, has_pressure):
    signature = Trajectory(X, Y, **channels)
    assert (signature.pen_down.tolist(), channels_of(signature).pressure) == (down, has_pressure)


@pytest.mark.parametrize(
    ("channels", "message"),
    [
        ({"y": [1, 2]}, "y has 2 values and x has 3"),
        ({"altitude": []}, "altitude has 0 values"),
        ({"x": [], "y": []}, "x is empty"),
        ({"y": None}, "y must be a flat list"),
        ({"x": [[1], [2, 3], [4]]}, "x must be a flat list"),
        ({"t": [0, np.nan, 1]}, "t is NaN at point 2"),
        ({"pressure": [0, 1, np.inf]}, "pressure is infinite or too large at point 3"),
        ({"x": [1, "a", 2]}, "x is not a number at point 2"),
        ({"x": [1, 2, None]}, "x is not a number at point 3"),
        ({"x": np.ma.masked_equal([1, 2, 3], 2)}, "x is NaN at point 2"),
        ({"pen_down": [0, 1, 2]}, "neither true nor false"),
        ({"t": [0, 5, 1]}, "steps back"),
        ({"t": [0, 1, 3e7]}, "limit of 600 seconds"),
        ({"x": np.zeros(MAX_POINTS + 1)}, "limit"),
        ({"device": 4}, "device must be text"),
    ],
)
def test_refuses_what_is_no_signature(channels, message):
    with pytest.raises(SignatureError, match=message):
        Trajectory(**({"x": X, "y": Y} | channels))


def test_repr_holds_no_values():
    assert repr(Trajectory([811, 812], [5, 6])) == "<Trajectory of 2 points: x y pen_down>"
