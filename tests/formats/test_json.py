import json

import pytest

import paraph
from paraph.formats.paraph_json import dumps
from paraph.signature import CHANNELS

# Files like this one are in users' hands: it must open in every later release.
VERSION_1 = """{
  "format": "paraph",
  "version": 1,
  "device": "pad",
  "x": [0, 1.5,
        3],
  "y": [4, 5, 6],
  "t": [0, 0.01, 0.02],
  "pressure": [0.2, 0.3, 0.4],
  "azimuth": [90, 91, 92],
  "altitude": [50, 51, 52],
  "pen_down": [true, false, true]
}"""


def loads(text):
    return paraph.read(text.encode())


def test_version_1_opens_whole():
    signature, document = loads(VERSION_1), json.loads(VERSION_1)
    assert signature.device == "pad"
    assert all(getattr(signature, name).tolist() == document[name] for name in CHANNELS)
    assert dumps(loads(VERSION_1.replace('"x"', '"X"'))) == dumps(signature)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("3],", "NaN],", 6, "x is NaN at point 3"),
        ("1.5", '"a"', 5, "x is not a number at point 2"),
        ("1.5", "9" * 5000, 5, "too large"),
        ("[4, 5, 6]", "[4, 5]", 7, "y has 2 values and x has 3"),
        ('"y": [4, 5, 6],', "", 1, '"y" is missing'),
        ("pressure", "presure", 9, 'unknown field "presure"'),
        ('"version": 1', '"version": 2', 3, "upgrade paraph"),
        ('"paraph"', '"other"', 1, "not paraph's JSON"),
        ("true]\n}", "tr", 12, "truncated"),
        ("[4, 5, 6]", "[" * 100_000, 1, "nested too deeply"),
        ('"azimuth"', '"Y"', None, "given twice"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_line_and_the_cause(old, new, line, cause):
    with pytest.raises(paraph.ParaphError, match=cause) as got:
        loads(VERSION_1.replace(old, new))
    assert got.value.line == line
