from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph


@st.composite
def trajectories(draw):
    count = draw(st.integers(1, 8))

    def column(values):
        return st.lists(values, min_size=count, max_size=count)

    numbers = column(st.floats(-1e20, 1e20))
    return paraph.Trajectory(
        draw(numbers),
        draw(numbers),
        draw(st.none() | column(st.floats(0, 500)).map(sorted)),
        pen_down=draw(st.none() | column(st.booleans())),
        device=draw(st.none() | st.text("ab é=;,'\"<&", min_size=1).filter(str.strip)),
        **{name: draw(st.none() | numbers) for name in ("pressure", "azimuth", "altitude")},
    )


@pytest.mark.parametrize("suffix", [".json", ".csv", ".InkML"])
@given(signature=trajectories())
def test_round_trips_lose_nothing(tmp_path_factory, suffix, signature):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    paraph.convert(signature, path)
    np.testing.assert_equal(vars(paraph.read(path.read_bytes())), vars(signature))


def test_pictures_are_upright(tmp_path):
    letter_l = paraph.Trajectory([0, 0, 0, 3, 6], [9, 4, 0, 0, 0])
    for name in ("l.png", "l.svg"):
        paraph.convert(letter_l, tmp_path / name)
    rows, columns = np.nonzero(paraph.read(tmp_path / "l.png").pixels < 128)
    assert rows[columns.argmax()] > np.median(rows)
    points = (
        ElementTree.parse(tmp_path / "l.svg").find("{*}path").get("d")[1:].replace("L", " ").split()
    )
    assert [float(point.split(",")[1]) for point in (points[0], points[-1])] == [0, 600]
    assert letter_l._repr_svg_() == (tmp_path / "l.svg").read_text()


def test_a_scan_converts_to_pictures_only(tmp_path, references):
    paraph.convert(references[0], tmp_path / "a.png")
    scan = paraph.read(tmp_path / "a.png")
    np.testing.assert_array_equal(paraph.read(scan._repr_png_()).pixels, scan.pixels)
    with pytest.raises(paraph.FileError, match="no movement"):
        paraph.convert(scan, tmp_path / "a.csv")
