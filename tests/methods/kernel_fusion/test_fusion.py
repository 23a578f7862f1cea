import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.svm import SVC

from paraph.methods.kernel_fusion.fusion import fuse


def problem(seed, count=30):
    """Four linear kernels, whose spaces are explicit. The last two hold only noise."""
    random = np.random.default_rng(seed)
    genuine = np.arange(count) < count // 3
    spaces = random.normal(size=(4, count, 3)) * [[[1]], [[1]], [[0.3]], [[0.3]]]
    spaces[:2, genuine] += [[[2.5]], [[1.0]]]
    return spaces, spaces @ spaces.mT, genuine


def directions(spaces, fused):
    return [
        r * fused.coefficients @ x[fused.support]
        for r, x in zip(fused.weights, spaces, strict=True)
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("selectivity", [0.3, 0.9, 1])
def test_the_criterion_falls_at_each_step(seed, selectivity):
    _, kernels, genuine = problem(seed)
    criteria = fuse(kernels, genuine, c=2, selectivity=selectivity).criteria
    assert len(criteria) > 2
    assert np.diff(criteria).max() < 1e-4  # the solver's tolerance
    assert criteria[-1] < criteria[0] - 0.01


@pytest.mark.parametrize("selectivity", [0, 0.5, 1])
def test_the_decision_equals_that_of_the_explicit_weights(selectivity):
    spaces, kernels, genuine = problem(1)
    fused = fuse(kernels, genuine, c=2, selectivity=selectivity)
    queries = np.random.default_rng(2).normal(size=(4, 20, 3))
    decided = fused.decide((queries @ spaces.mT)[fused.kept][:, :, fused.support])

    by_direction = sum(q @ w for q, w in zip(queries, directions(spaces, fused), strict=True))
    np.testing.assert_allclose(decided, by_direction + fused.intercept, atol=1e-9)
    roots = np.sqrt(fused.weights)[:, None, None]
    peer = SVC(kernel="linear", C=1, tol=1e-8).fit(np.hstack(roots * spaces), genuine)
    np.testing.assert_allclose(
        decided, peer.decision_function(np.hstack(roots * queries)), atol=1e-3
    )


def test_it_ends_at_a_minimum_of_the_criterion_as_written():
    spaces, kernels, genuine = problem(3)
    fused, labels, pull = fuse(kernels, genuine, c=2, selectivity=0.25), genuine * 2 - 1, 3

    def criterion(values):
        thetas, r, b = values[:12].reshape(4, 3), np.exp(values[12:16]), values[16]
        slack = np.maximum(0, 1 - labels * (np.einsum("ijk,ik->j", spaces, thetas) + b))
        paper = ((thetas**2).sum(axis=1) / r + np.log(r)).sum() + 2 * slack.sum()
        return paper + pull * (1 / r + np.log(r)).sum()

    found = np.hstack([*directions(spaces, fused), np.log(fused.weights), fused.intercept])
    assert criterion(found) == pytest.approx(fused.criteria[-1])
    assert minimize(criterion, found, method="Powell").fun > criterion(found) - 1e-3


def test_one_kernel_solves_the_dual_with_a_box_of_half_c():
    _, kernels, genuine = problem(4)
    gram, labels = kernels[1], genuine * 2.0 - 1
    dual = minimize(
        lambda a: (a * labels) @ gram @ (a * labels) / 2 - a.sum(),
        np.zeros(len(labels)),
        bounds=[(0, 0.5)] * len(labels),
        constraints={"type": "eq", "fun": lambda a: a @ labels},
        tol=1e-12,
    )
    fused = fuse(gram[None], genuine, c=1, selectivity=0)
    assert np.abs(fused.coefficients).max() == pytest.approx(0.5)
    found = gram[:, fused.support] @ fused.coefficients
    np.testing.assert_allclose(found, gram @ (dual.x * labels), atol=1e-3)


def test_selectivity_runs_from_equal_weights_to_dropping_the_noise():
    _, kernels, genuine = problem(5)
    equal, some, hard = (fuse(kernels, genuine, c=2, selectivity=s) for s in (0, 0.5, 1))
    assert equal.weights.tolist() == [1] * 4
    assert some.weights[0] > some.weights[2] > 0
    assert hard.kept.tolist() == [0, 1]
