import numpy as np
import pytest

from paraph.ink.channels import channels_of, shared_channels

ALL = ("position", "time", "pressure", "tilt", "device")


@pytest.mark.parametrize(
    ("fields", "lost"),
    [
        ({}, None),
        ({"t": None}, "time"),
        ({"t": 7}, "time"),
        ({"pressure": 0.5}, "pressure"),
        ({"azimuth": None}, "tilt"),
        ({"azimuth": 0, "altitude": 90}, "tilt"),
        ({"azimuth": 2e8}, "tilt"),
        ({"device": None}, "device"),
    ],
)
def test_a_missing_constant_or_impossible_channel_is_absent(references, changed, fields, lost):
    whole = references[0]
    filled = {name: value and np.full(len(whole), value) for name, value in fields.items()}
    filled |= {name: np.zeros(len(whole)) for name, value in fields.items() if value == 0}
    poorer = changed(whole, **filled)
    expected = tuple(name for name in ALL if name != lost)
    assert channels_of(poorer).names == shared_channels([whole, poorer, whole]).names == expected


def test_two_devices_share_no_units(references, changed):
    assert shared_channels([references[0], changed(references[1], device="pad")]).device is None
