import numpy as np
import pytest
from sklearn.cluster import KMeans

import paraph
from paraph.ink.channels import channels_of
from paraph.methods.hsmm.clusters import Codebook
from paraph.methods.hsmm.frames import to_frames
from paraph.methods.hsmm.model import weighted_sum


@pytest.mark.parametrize("seed", range(5))
def test_clusters_equal_scikit_learns_from_the_same_start(seed):
    values = np.random.default_rng(seed).beta(2, 3, size=(8, 60, 1))
    start = np.linspace(values.min(), values.max(), 13)[1::2, None]
    expected = KMeans(6, init=start, tol=0).fit_predict(values.reshape(-1, 1))
    assert Codebook(values, ("velocity",)).symbols(values).ravel().tolist() == expected.tolist()


def test_azimuth_is_clustered_across_the_seam():
    angles = np.random.default_rng(0).normal(0, 0.2, size=(3, 60, 1))
    wrapped = np.angle(-np.exp(1j * angles))
    found, expected = (Codebook(a, ("azimuth",)).symbols(a) for a in (wrapped, angles))
    np.testing.assert_array_equal(found, expected)


def test_frames_are_means_and_cover_the_air_only_as_virtual_strokes():
    n = np.arange(240)
    down = (n < 60) | (n >= 180)
    signature = paraph.Trajectory(
        n, np.sin(n / 9), n / 100, pressure=n + 1, pen_down=down, device="a"
    )
    ink, whole = (to_frames(signature, channels_of(signature), virtual_strokes=v) for v in (0, 1))
    np.testing.assert_allclose(ink.features["pressure"], (n + 1)[down].reshape(60, 2).mean(axis=1))
    np.testing.assert_allclose(whole.features["contact"], down[::4])
    assert whole.seconds == 2.4


def test_the_papers_fusion_adds_probabilities():
    probabilities = np.array([[0.2, 1e-300], [0.6, 1e-290], [0.9, 0.9]])
    found = weighted_sum(np.log(probabilities), [3, 1, 0])
    np.testing.assert_allclose(np.exp(found), [0.3, 0.75e-300 + 0.25e-290])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [3, 5, 12])
def test_accepts_the_signer_and_rejects_others(seed, count):
    signer = paraph.SyntheticSigner(seed)
    template = paraph.enroll(map(signer.genuine, range(count)), method="hsmm")
    genuine = template.scores(map(signer.genuine, range(20, 25)))
    strangers = [paraph.SyntheticSigner(other).genuine(0) for other in range(50, 53)]
    assert (genuine >= template.threshold).sum() >= 4
    assert not any(each.accepted for each in template.verdicts([signer.forgery(0), *strangers]))


def test_a_steadier_signer_gets_a_higher_baseline(signer, references):
    sloppy = [*references[:2], *map(signer.forgery, range(3))]
    steady, loose = (paraph.enroll(each, method="hsmm").baseline for each in (references, sloppy))
    assert steady > loose > -np.log(6)


def test_total_time_counts(signer, references, changed):
    query = changed(signer.genuine(9), device=None)
    losses = []
    for weight in (0, 4):
        template = paraph.enroll(references, method=paraph.Hsmm(time_weight=weight))
        losses.append(np.subtract(*template.scores([query, changed(query, t=query.t * 2)])))
    assert losses[1] > losses[0] + 0.1


def test_the_papers_setting_is_a_method_too(signer, references, changed):
    method = paraph.Hsmm.paper({"velocity": 0.75, "azimuth": 0.25})
    template = paraph.enroll(references, method=method)
    for lacking in ({}, {"azimuth": None}):
        queries = [changed(each, **lacking) for each in (signer.genuine(9), signer.forgery(0))]
        assert np.subtract(*template.scores(queries)) > 0


@pytest.mark.parametrize(
    "setting",
    [{"states": 61}, {"states": 10}, {"iterations": -1}, {"smoothing": 0}, {"weights": {"x": 1}}],
)
def test_refuses_a_setting_that_cannot_work(setting):
    with pytest.raises(paraph.ArgumentError):
        paraph.Hsmm(**setting)
