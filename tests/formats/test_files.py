import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paraph
from paraph.formats.paraph_json import dumps
from paraph.limits import MAX_FILE_BYTES, MAX_POINTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"\xff\xfex\0", "nor UTF-8"),
        (b" " * (MAX_FILE_BYTES + 1), "limit of 32 MiB"),
        (b"1 2 3\n" * 3 * MAX_POINTS, "limit of 200,000 points"),
        (b'{"x": [' + b"1," * 10 * MAX_POINTS, "limit of 200,000 points"),
    ],
    ids=["missing", "binary", "bytes", "rows", "values"],
)
def test_refusals_name_the_file(tmp_path, content, cause):
    if content:
        (tmp_path / "query").write_bytes(content)
    with pytest.raises(paraph.FileError, match=f"query.*{cause}"):
        paraph.read(tmp_path / "query")


@pytest.mark.parametrize("path", [".", None, 3, "a\0b"])
def test_refuses_what_is_no_file(path):
    with pytest.raises(paraph.ParaphError):
        paraph.read(path)


def test_content_given_as_a_path_is_not_echoed(references):
    for text in (dumps(references[0]), "x,y\n1,2\n3,4\n", "31" * 200):
        with pytest.raises(paraph.ArgumentError, match=r"^text is taken as a path[^0-9]*$"):
            paraph.read(text)


def test_writing_refuses_swapped_arguments(tmp_path, references):
    with pytest.raises(paraph.ArgumentError, match="first argument must be a signature"):
        paraph.write(tmp_path / "signature.json", references[0])


def test_writing_replaces_a_file_and_keeps_it_private(tmp_path, references):
    path = tmp_path / "signature.json"
    path.touch(0o600)
    paraph.write(references[0], path)
    assert dumps(paraph.read(path)) == dumps(references[0])
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o600, [path])


def test_a_failed_write_loses_nothing(tmp_path, references):
    resource = pytest.importorskip("resource")
    path = tmp_path / "signature.json"
    path.write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(paraph.FileError, match=r"signature\.json: file too large"):
            paraph.write(references[0], path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


LOOP = [(round(90 * math.cos(k / 2)), round(50 * math.sin(k / 2)), k * 10) for k in range(14)]
SEEDS = [
    "14\n" + "".join(f"{x} {y} {t} 1 900 500 {t + 1}\n" for x, y, t in LOOP),
    "name 14\n" + "".join(f"{x} {y} {t} 900 500\n" for x, y, t in LOOP),
    "".join(f"{x} {y} {min(100, 140 - t)}\n" for x, y, t in LOOP),
    dumps(paraph.Trajectory(*zip(*LOOP, strict=True))),
]
PIECES = ["", "\n", " ", ",", ";", '"', "[", "]", "{", "}", "-", ".", "e29", "e-320", "0", "nan"]
PIECES += ["null", "\0", "\x0c", "\x85", "\u2028", "\u0663", "\u0130nf", "9" * 40]


@settings(max_examples=1500)
@given(
    st.sampled_from(SEEDS),
    st.lists(
        st.tuples(st.integers(0, 450), st.integers(0, 4), st.sampled_from(PIECES)), max_size=3
    ),
)
def test_damaged_files_give_a_finite_score_or_a_paraph_error(references, text, edits):
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    with contextlib.suppress(paraph.ParaphError):
        signature = paraph.read(text.encode())
        assert math.isfinite(paraph.enroll(references[:1]).verify(signature).score)
