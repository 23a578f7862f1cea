"""The corpus formats, on small files made up here."""

import re

import pytest

import paraph
from paraph.formats.paraph_json import dumps

SVC = """5
1110 2220 5000 0 1500 600 300
1130 2250 5010 1 1510 610 400
1170 2230 5009 5 1520 620 500
1190 2200 5020 4 1530 630 0
1400 2290 5300 0 1540 640 200
"""
SIGCOMP = """NAME-000 5
\t100 200  -1 900 500
\t110 210  50 900 500
\t  0   0  -4   0   0
\t130 250  70 920 520
\t140 240  60 930 530
"""
JAPANESE = "800 900 100\n810 905 100\n820 930 0\n835 910 40\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="signature.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return paraph.read(tmp_path / name)

    return read_text


def test_svc2004_task2(read):
    signature = read(SVC)
    assert signature.x.tolist() == [1110, 1130, 1170, 1190, 1400]
    assert signature.y.tolist() == [2220, 2250, 2230, 2200, 2290]
    assert signature.t.tolist() == [5, 5.01, 5.009, 5.02, 5.3]
    assert signature.pen_down.tolist() == [True, True, True, False, False]
    assert (signature.azimuth[1], signature.altitude[1], signature.pressure[1]) == (151, 61, 400)
    assert signature.device == "svc2004"


def test_svc2004_task1(read):
    signature = read("2\n1 2 30 0\n3 4 40 1\n")
    assert signature.t.tolist() == [0.03, 0.04]
    assert signature.pressure is signature.azimuth is None


def test_sigcomp2009_bridges_the_out_of_range_marker(read):
    signature = read(SIGCOMP)
    assert signature.x.tolist() == [100, 110, 120, 130, 140]
    assert signature.azimuth.tolist() == [90, 90, 91, 92, 93]
    assert signature.pressure.tolist() == [0, 50, 0, 70, 60]
    assert signature.t.tolist() == [0, 0.005, 0.01, 0.015, 0.02]


def test_japanese(read):
    signature = read(JAPANESE)
    assert signature.pen_down.tolist() == [True, True, False, True]
    assert (signature.y[2], signature.t[2]) == (930, 0.01)
    assert len(read("1 2 100\n3 4 100\n", "one_stroke.HWR")) == 2


@pytest.mark.parametrize("clean", [SVC, SIGCOMP, JAPANESE], ids=["svc", "sigcomp", "japanese"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\n"),
        lambda text: text.rstrip(),
        lambda text: "Signatures taken on 3 May\n\n" + text,
        lambda text: "Signer 7\n" + text,
        lambda text: "[draft] signatures\n" + text,
        lambda text: re.sub(r"(?<=\d) +", "\t", text),
        lambda text: re.sub(r"(?<=\d) +", ",", text) + ",,,\n",
        lambda text: re.sub(r"(?<=\d) +", ", ", text),
        lambda text: re.sub(r"(?<=\d) +", ";", text),
        lambda text: re.sub(r"(\S+)", r'"\1"', text),
    ],
)
def test_files_as_people_save_them(read, clean, saved):
    assert dumps(read(saved(clean))) == dumps(read(clean))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        (" \n\n", 1, "empty"),
        ("hello\nworld\n", 1, "not numeric"),
        ("5\n", 2, "truncated"),
        ("5\n1110 2220", 2, "truncated"),
        (SVC[: SVC.index("1190")], 4, "truncated: line 1 announces 5 points, but 3 follow"),
        (SVC[:-9], 6, "truncated: expected 7 columns, found 5"),
        (JAPANESE[:-4], 4, "truncated"),
        (SVC.replace("5\n", "4\n", 1), 6, "announces 4 points, but 5 follow"),
        (SVC.replace("2250", "abc"), 3, "column 2 is not a number"),
        (SVC.replace("1110", "1_10"), 2, "column 1 is not a number"),
        (SVC.replace("\n", "\n\n").replace("2250", "NaN"), 5, "column 2 is NaN"),
        (SVC.replace("2250", "1e999"), 3, "column 2 is infinite"),
        (SVC.replace("2250", "1e99"), 3, "y is infinite or too large"),
        (SVC.replace("2250", "2,250"), 3, "write decimals with a point"),
        (SVC.replace("2220 ", ""), 2, "expected 7 columns, found 6"),
        (SVC.replace("5010 1", "5010 77"), 3, "button state"),
        (SVC.replace("5020", "20"), 5, "steps back"),
        (JAPANESE.replace("800 ", ""), 1, "expected 3 columns, found 2"),
        (JAPANESE.replace("800", "oops"), 1, "column 1 is not a number"),
        (JAPANESE.replace("810", "1.810"), 2, "whole numbers"),
        (SVC[2:], 1, "no known format"),
        ("1 2 0\n3 4 50\n5 1 100\n", 1, "no known format"),
        ("1 2 1\n3 4 0\n5 1 1\n", 1, "no known format"),
        ("A,B\n1 2\n3 4\n", 2, "`columns`"),
        ("1 " * 600, 1, "too long"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause_but_no_value(read, text, line, cause):
    with pytest.raises(paraph.ParaphError, match=rf"signature\.txt, line {line}: .*{cause}") as got:
        read(text)
    assert not re.search(r"\d{4}", got.value.cause.replace("SVC2004", "").partition(";")[0])


def test_a_space_after_the_separator_is_no_part_of_a_devices_name(tmp_path):
    signature = paraph.read(b"x, y, paraph_device\n1, 2, pad\n3, 4, ")
    assert signature.device == "pad"
    paraph.convert(paraph.Trajectory(signature.x, signature.y, device=" pad"), tmp_path / "s.csv")
    assert paraph.read(tmp_path / "s.csv").device == " pad"
