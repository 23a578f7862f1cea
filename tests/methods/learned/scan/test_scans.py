import numpy as np
import pytest
from scipy.spatial import KDTree

import paraph
from paraph._support.threads import thread_map
from paraph.evaluation.rates import equal_error_rate
from paraph.ink.rendering import on_paper
from paraph.methods.learned.scan.matching import Target, pair_up, warp_basis
from paraph.methods.learned.scan.patches import SCALES, patches
from paraph.scans.skeleton import shape_features
from paraph.scans.tracing import trace
from paraph.simulation import scanners

NUISANCES = scanners.nuisances(300)


@pytest.fixture(scope="module")
def scans(signer):
    return [on_paper(signer.genuine(number)) for number in range(7)]


@pytest.fixture(scope="module")
def template(scans):
    return paraph.enroll(scans[:5])


@pytest.fixture(scope="module")
def cedar(real_corpus):
    return real_corpus("cedar-writers-1-30")


def test_the_tracing_follows_a_known_curve_evenly():
    turn = np.linspace(0, 2 * np.pi, 400)
    scan = on_paper(paraph.Trajectory(np.cos(turn), np.sin(turn)), 400, 5)
    found = trace(scan)
    radii = np.abs(found.places - found.places.mean())
    assert np.abs(radii - 200).max() < 2
    assert len(radii) * found.step == pytest.approx(400 * np.pi, rel=0.15)
    tangents = 1j * (found.places - found.places.mean()) / radii
    assert np.abs(found.axes - tangents**2).max() < 0.2


def test_patches_equal_sums_over_all_points(scans):
    skeleton, _, keys, _ = shape_features(scans[0])
    offsets = skeleton.places - skeleton.places[keys[::20], None]
    cells = (np.arange(4) - 1.5)[:, None, None]
    across, up = (
        np.exp(-0.5 * ((a / 0.03 - cells) / 0.6) ** 2) * (np.abs(a) < 0.075)
        for a in (offsets.real, offsets.imag)
    )
    apart = np.abs(np.angle(skeleton.axes / np.exp(2j * np.pi * np.arange(6) / 6)[:, None]))
    expected = (
        np.einsum("ykp,xkp,dp->kdyx", up, across, np.maximum(1 - apart * 3 / np.pi, 0))
        * skeleton.step
        / 0.03
    )
    np.testing.assert_allclose(
        patches(skeleton, keys[::20], SCALES)[:, :96] ** 2, expected.reshape(-1, 96), atol=0.08
    )


def test_pairing_equals_brute_force_and_undoes_a_warp():
    random = np.random.default_rng(0)
    places = random.normal(size=(150, 2)) @ [1, 0.4j]
    described = random.normal(size=(150, 64)).astype(np.float32)
    described /= np.linalg.norm(described, axis=1, keepdims=True)
    warped, order = 1.2 * places + 0.1j * np.sin(places.real), random.permutation(150)
    target = Target(warped[order], described[order])
    costs = (
        2 - 2 * described @ target.described.T + 30 * np.abs(places[:, None] - target.places) ** 2
    )
    once = pair_up(places, described, warp_basis(places), target, [30.0])
    np.testing.assert_allclose(once.distance**2, costs.min(axis=1), rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(once.missing**2, costs.min(axis=0), rtol=1e-3, atol=1e-5)
    assert (order[once.partner] != np.arange(150)).any()
    settled = pair_up(places, described, warp_basis(places), target, [0.7, 3.0, 30.0])
    np.testing.assert_array_equal(order[settled.partner], np.arange(150))


def test_scans_get_the_same_kind_of_verdict(template, scans, signer):
    assert template.verify(scans[5]).accepted
    assert template.verify(scans[5]).channels == ("shape",)
    others = [on_paper(each) for each in (signer.forgery(0), paraph.SyntheticSigner(9).genuine(0))]
    assert not any(each.accepted for each in template.verdicts(others))
    assert template.scores(scans[5:])[0] == template.verify(scans[5]).score
    strict, loose = (paraph.enroll(scans[:5], false_accept_rate=r) for r in (0.002, 0.05))
    assert strict.threshold > template.threshold > loose.threshold


@pytest.mark.parametrize("name", NUISANCES)
def test_a_nuisance_neither_fails_a_genuine_scan_nor_hides_a_copy(template, scans, name):
    query, copy = (NUISANCES[name](scans[n], np.random.default_rng(1)) for n in (5, 2))
    assert template.verify(query).accepted
    assert "copy" in template.verify(copy).reason


def test_light_writing_on_dark_and_a_large_page_trace_alike(scans):
    page = np.full((3500, 2500), 250, np.uint8)
    page[2000 : 2000 + scans[0].pixels.shape[0], 900 : 900 + scans[0].pixels.shape[1]] = scans[
        0
    ].pixels.clip(0, 250)
    tree = KDTree(shape_features(scans[0]).skeleton.places[:, None].view(float))
    for pixels in (~scans[0].pixels, page):
        found = shape_features(paraph.Scan(pixels)).skeleton.places
        assert np.percentile(tree.query(found[:, None].view(float))[0], 95) < 0.02


def test_an_image_that_cannot_be_judged_is_an_error(template, scans):
    random = np.random.default_rng(0)
    grain = paraph.Scan(random.normal(230, 4, (300, 500)).astype(np.uint8), source="a.png")
    cases = [(grain, "a.png: the image is blank"), (paraph.Scan(np.zeros((99, 99))), "blank")]
    cases += [(scanners.speckled(grain, random), "blank")]
    cases += [(scanners.resized(scans[0], 0.07), "too coarse"), (paraph.Scan([[1]]), "too coarse")]
    cases += [(paraph.Scan(np.tile(scanners.resized(scans[0], 0.4).pixels, (14, 6))), "`crop`")]
    for scan, cause in cases:
        with pytest.raises(paraph.SignatureError, match=cause):
            template.verify(scan)
        with pytest.raises(paraph.EnrolmentError, match=cause):
            paraph.enroll([scan])
        assert template.scores([scan])[0] == template.lowest_score


def test_enrolling_refuses_a_repeat_and_a_stranger(scans):
    with pytest.raises(paraph.EnrolmentError, match="reference 4: repeats reference 2"):
        paraph.enroll([*scans[:3], scanners.compressed(scanners.resized(scans[1], 0.7))])
    turn = np.linspace(0, 20, 400)
    spiral = on_paper(paraph.Trajectory(turn * np.cos(turn), turn * np.sin(turn)))
    with pytest.raises(paraph.EnrolmentError, match=r"reference 5: .*another person"):
        paraph.enroll([*scans[:4], spiral])


@pytest.mark.parametrize("method", ["default", "dtw", "hsmm"])
def test_a_scan_is_refused_against_a_pen_template(references, scans, method):
    with pytest.raises(paraph.ArgumentError, match="shape_only"):
        paraph.enroll(references, method=method).verify(scans[5])
    with pytest.raises(paraph.EnrolmentError, match="only the method `default` takes both"):
        paraph.enroll([*references, scans[5]], method="dtw")
    with pytest.raises(paraph.ArgumentError, match="takes pen signatures, not scans"):
        paraph.enroll(scans, method="dtw")


def test_shape_alone_compares_both_kinds(references, scans, signer):
    template = paraph.enroll(references, shape_only=True)
    queries = [scans[5], signer.genuine(5), on_paper(signer.forgery(0)), scans[0]]
    assert [each.accepted for each in template.verdicts(queries)] == [True, True, False, False]


def test_the_corpora_of_scans_are_read_in_their_owners_layouts(cedar, real_corpus):
    assert (cedar.name, {(len(w.genuine), len(w.forged)) for w in cedar.writers}) == (
        "cedar",
        {(24, 24)},
    )
    assert cedar.writers[0].genuine[9].source.endswith("_10.jpg")
    writers = real_corpus("sigcomp2009-offline").writers
    assert [sum(len(getattr(w, kind)) for w in writers) for kind in ("genuine", "forged")] == [
        940,
        624,
    ]


def test_the_paper_does_not_count(cedar):
    """CEDAR's genuine scans are on grey and its forgeries on white. Here that is swapped."""
    writers = cedar.writers[::2]

    def eer(on_genuine, on_forged):
        def scores(writer):
            genuine = list(map(on_genuine, writer.genuine[:10]))
            template = paraph.enroll(genuine[:5])
            return template.scores(genuine[5:]), template.scores(map(on_forged, writer.forged[::5]))

        own, forged = map(np.concatenate, zip(*thread_map(scores, writers), strict=True))
        return 100 * equal_error_rate(own, forged)

    as_scanned = eer(lambda scan: scan, lambda scan: scan)
    swapped = eer(
        *(lambda scan, v=level: scanners.on_ground(scan, (v,) * 3) for level in (255, 225))
    )
    assert as_scanned < 8
    assert abs(swapped - as_scanned) < 1


def test_training_on_scans_gives_a_model_that_serves_as_a_method(tmp_path, scans):
    def writer(signer):
        kinds = ((signer.genuine, 7), (signer.forgery, 3))
        return paraph.Writer(
            str(signer.seed), *([on_paper(sign(n), 300) for n in range(c)] for sign, c in kinds)
        )

    corpus = paraph.Corpus(
        "drawn", [writer(paraph.SyntheticSigner(seed)) for seed in range(10, 14)]
    )
    for start in (None, paraph.ScanModel.shipped()):
        paraph.train([corpus], start=start).save(tmp_path / "model.npz")
        result = paraph.evaluate(corpus, method=tmp_path / "model.npz")
        assert result.fitted_on_corpus
        assert result.skilled.cllr < 0.5
        assert paraph.enroll(scans[:5], method=tmp_path / "model.npz").verify(scans[5]).accepted


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_model_keeps_its_meaning(root, scans, signer, version):
    """The files and these scores stand for what users have trained. Never renew them."""
    file = root / f"tests/methods/learned/scan/version-{version}.npz"
    template = paraph.enroll(scans[:5], method=file)
    scores = template.scores([scans[5], on_paper(signer.forgery(0))])
    expected = {1: [1.73, -0.91], 2: [1.66, -0.85], 3: [1.79, -0.82]}
    assert scores == pytest.approx(expected[version], abs=0.1)
    with pytest.raises(paraph.FileError, match="not a pen model"):
        paraph.PenModel.load(file)


def test_a_sheet_on_a_dark_table_is_not_taken_for_light_writing(template, scans):
    sheet = np.pad(scanners.on_ground(scans[5], (230,) * 3, (120,) * 3).pixels, 80, "edge")
    assert template.verify(paraph.Scan(np.pad(sheet, 300, constant_values=60))).accepted
