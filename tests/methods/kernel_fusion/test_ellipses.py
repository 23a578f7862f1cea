import zipfile

import numpy as np
import pytest
from PIL import Image

import paraph
from paraph.evaluation.rates import equal_error_rate
from paraph.ink.rendering import render
from paraph.methods.kernel_fusion import ellipse_tree, tree_distances
from paraph.methods.kernel_fusion.ellipses import BRIGHTNESS, SHARE, XX, XY, YY


def test_a_bar_splits_across_its_length_into_halves():
    image = np.zeros((100, 100))
    image[40:50, 10:90] = 200
    root, left, right = ellipse_tree(image)[:3]
    flatness = (1 / 8) ** 0.5  # half of the aspect stays
    np.testing.assert_allclose(root, [0, 0, 1, flatness, 0, 1, 1], atol=1e-9)
    quarter = 20 / (80 / 12**0.5)  # a uniform bar's deviation is its length over root 12
    np.testing.assert_allclose(left, [-quarter, 0, 0.5, flatness, 0, 1, 1], atol=1e-9)
    np.testing.assert_allclose(right[:2], [quarter, 0], atol=1e-9)


def test_place_brightness_and_polarity_change_nothing(references):
    image = render(references[0]).astype(float)
    moved = np.pad(230 - 0.6 * image, ((5, 90), (40, 0)), constant_values=230)
    np.testing.assert_allclose(ellipse_tree(moved), ellipse_tree(image), atol=1e-9)


def recursive_distance(a, b, node=0, level=0):
    if node >= len(a):
        return 0
    p, q = a[node], b[node]
    ours, theirs = (np.array([[n[XX], n[XY]], [n[XY], n[YY]]]) for n in (p, q))
    own = (
        np.linalg.norm(p[:2] - q[:2]) + 3 * np.linalg.norm(ours - theirs) / (ours + theirs).trace()
    )
    own += sum(abs(p[k] - q[k]) / (p[k] + q[k]) for k in (SHARE, BRIGHTNESS))
    below = sum(recursive_distance(a, b, 2 * node + k, level + 1) for k in (1, 2))
    return own * (level >= 3) + below / 2


def test_the_metric_equals_a_recursion_over_sparse_and_full_trees():
    random = np.random.default_rng(0)
    images = [
        random.uniform(size=(40, 40)) * (random.uniform(size=(40, 40)) < share)
        for share in (0.003, 0.02, 0.08, 0.4)
    ]
    trees = [ellipse_tree(image) for image in images]
    expected = [[recursive_distance(a, b) for b in trees] for a in trees]
    np.testing.assert_allclose(tree_distances(trees, trees), expected, rtol=1e-5)


def test_real_scans_lie_nearer_to_their_own_writers(corpus_path):
    with zipfile.ZipFile(corpus_path("cedar-writers-1-30")) as archive:
        names = {name.rpartition("/")[2].partition(".")[0]: name for name in archive.namelist()}
        scans = [names[f"original_{writer}_{n}"] for writer in range(1, 11) for n in range(1, 7)]
        trees = [ellipse_tree(Image.open(archive.open(name)).convert("L")) for name in scans]
    nearness, writer = -tree_distances(trees, trees), np.arange(60) // 6
    same = writer[:, None] == writer
    assert equal_error_rate(nearness[same & ~np.eye(60, dtype=bool)], nearness[~same]) < 0.3


@pytest.mark.parametrize(
    ("image", "message"),
    [(np.ones((9, 9)), "blank"), (np.ones((9, 9, 3)), "grey levels"), ([[np.nan, 1]], "grey")],
)
def test_refuses_what_is_no_picture(image, message):
    with pytest.raises(paraph.ArgumentError, match=message):
        ellipse_tree(image)
