import numpy as np
from scipy.spatial.distance import cdist

from paraph.methods.kernel_fusion.fusion import fuse
from paraph.methods.kernel_fusion.tuning import left_out, with_bias


def clouds():
    random = np.random.default_rng(0)
    genuine = np.arange(14) < 6
    points = random.normal(size=(14, 30)) + 0.7 * genuine[:, None]
    return np.exp(-cdist(points, points, "sqeuclidean") / 25)[None], genuine


def test_the_span_rule_equals_training_again_without_each():
    kernels, genuine = clouds()
    expected = []
    for number in range(len(genuine)):
        rest = np.delete(np.arange(len(genuine)), number)
        rule = fuse(kernels[:, rest][:, :, rest], genuine[rest], c=100, selectivity=0)
        expected.append(rule.decide(kernels[:, [number]][:, :, rest[rule.support]])[0])
    found = left_out(kernels[0], fuse(kernels, genuine, c=100, selectivity=0))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_signature_unlike_all_is_rejected_whatever_the_bias():
    kernels, genuine = clouds()
    for labels in (genuine, ~genuine):
        rule = with_bias(fuse(kernels, labels, c=100, selectivity=0), kernels, labels, 5)
        assert rule.decide(np.zeros((1, 1, len(rule.support))))[0] < 0
