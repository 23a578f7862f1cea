import numpy as np
import pytest

import paraph


@pytest.fixture
def saved(tmp_path):
    paraph.PenModel.shipped().save(tmp_path / "model.npz")
    return tmp_path / "model.npz"


def test_a_saved_model_gives_the_same_verdict(signer, references, saved):
    query = signer.genuine(9)
    for method in (saved, str(saved), paraph.PenModel.load(saved)):
        assert paraph.enroll(references, method=method).verify(query) == paraph.enroll(
            references
        ).verify(query)


def test_a_model_of_version_1_keeps_its_meaning(root, signer, references):
    """The file and these scores stand for what users have trained. Never renew them."""
    template = paraph.enroll(references, method=root / "tests/methods/default/version-1.npz")
    scores = template.scores([signer.genuine(9), signer.forgery(0)])
    assert scores == pytest.approx([2.77, -2.88], abs=0.02)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "needs a newer paraph"),
        ({"timed.first": np.zeros((3, 3))}, "no whole model"),
        ({"bound": np.nan}, "no whole model"),
        ({"bound": "high"}, "no whole model"),
        ({"fitted_on": np.array([{}], object)}, "no whole model"),
        ({"weights": np.zeros(2**23)}, "past the limit"),
    ],
)
def test_a_file_that_is_no_model_is_named(saved, change, message):
    with np.load(saved) as arrays:
        altered = dict(arrays) | change
    np.savez_compressed(saved, **altered)
    with pytest.raises(paraph.FileError, match=rf"model\.npz: .*{message}"):
        paraph.PenModel.load(saved)


def test_a_cut_or_missing_file_is_named(saved):
    saved.write_bytes(saved.read_bytes()[:5000])
    for path, message in ((saved, "no whole model"), (saved.with_stem("gone"), "no such file")):
        with pytest.raises(paraph.FileError, match=message):
            paraph.PenModel.load(path)
