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
    template = paraph.enroll(references, method=root / "tests/methods/learned/pen/version-1.npz")
    scores = template.scores([signer.genuine(9), signer.forgery(0)])
    assert scores == pytest.approx([2.77, -2.88], abs=0.02)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 5}, "needs a newer paraph"),
        ({"timed.first": np.zeros((3, 3))}, "not a complete model"),
        ({"bound": np.nan}, "not a complete model"),
        ({"bound": "high"}, "not a complete model"),
        ({"fitted_on": np.array([{}], object)}, "not a complete model"),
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
    for path, message in (
        (saved, "not a complete model"),
        (saved.with_stem("gone"), "no such file"),
    ):
        with pytest.raises(paraph.FileError, match=message):
            paraph.PenModel.load(path)


def altered(path, change):
    with np.load(path) as arrays:
        contents = dict(arrays)
    np.savez(path, **contents | change(contents))
    return paraph.PenModel.load(path)


@pytest.mark.parametrize("name", ["settings.sharpness", "settings.penalty", "trust", "timed.first"])
def test_the_file_decides_the_score_and_the_identity(signer, references, saved, name):
    models = paraph.PenModel.load(saved), altered(saved, lambda held: {name: held[name] * 0.5})
    scores = {paraph.enroll(references, method=m).verify(signer.forgery(0)).score for m in models}
    assert len(scores) == 2
    assert paraph.PenModel.shipped().version == models[0].version != models[1].version


def test_terms_count_by_name_and_layers_by_their_shapes(signer, references, saved):
    def rearranged(held):
        order = [*range(len(held["terms"]))][::-1]
        return {
            "terms": held["terms"][order],
            "weights": held["weights"][:, :, [*order, -1]],
            "timed.first": np.pad(held["timed.first"], ((0, 0), (0, 32))),
            "timed.first_bias": np.pad(held["timed.first_bias"], (0, 32)),
            "timed.second": np.pad(held["timed.second"], ((0, 32), (0, 0))),
        }

    verdict = paraph.enroll(references, method=altered(saved, rearranged)).verify(signer.genuine(9))
    assert verdict == paraph.enroll(references).verify(signer.genuine(9))
    with pytest.raises(paraph.FileError, match="terms that need a newer paraph"):
        altered(saved, lambda held: {"terms": ["mood", *held["terms"][1:]]})
