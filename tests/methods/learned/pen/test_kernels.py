"""The compiled parts, against plain NumPy."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from paraph.dtw import align
from paraph.methods.learned.pen.blending import WIDTH, departures
from paraph.methods.learned.pen.descriptor import INPUTS, OUTPUTS
from paraph.training.descriptor import untrained


@pytest.mark.parametrize("frames", [1, 2, 37])
def test_the_network_equals_its_formula(frames):
    random = np.random.default_rng(frames)
    network = untrained(random)
    for bias in (network.first_bias, network.second_bias):
        bias += random.normal(size=len(bias))
    inputs = random.normal(size=(frames, INPUTS)).astype(np.float32)
    hidden = np.maximum(inputs @ network.first + network.first_bias, 0)
    outputs = hidden @ network.second + network.second_bias
    expected = outputs / np.linalg.norm(outputs, axis=1, keepdims=True)
    np.testing.assert_allclose(network.run(inputs).described, expected, atol=1e-5)


@pytest.mark.parametrize("own", [None, 0, 1, 2])
def test_departures_equal_a_blend_along_each_alignment(own):
    """The query is a new one, or one of the references against the rest."""
    random = np.random.default_rng(0)
    query, *references = (random.normal(0, 0.1, (n, WIDTH)).astype("f") for n in (23, 17, 40, 5))
    query = query if own is None else references[own]
    warped, shares, visits, nearness = [], [], [], np.full((2, 3), np.inf)
    for number in {0, 1, 2} - {own}:
        reference = references[number]
        i, j = align(query[:, :OUTPUTS], reference[:, :OUTPUTS], penalty=0.05).path.T
        apart = query[i] - reference[j]
        costs = np.linalg.norm(apart[:, :OUTPUTS], axis=1)
        nearness[0, number] = 2 * costs.sum() / (len(query) + len(reference))
        nearness[1, number] = np.linalg.norm(apart[:, OUTPUTS : OUTPUTS + 2], axis=1).mean()
        visits.append(np.bincount(i))
        warped.append([reference[j[i == frame]].mean(axis=0) for frame in range(len(query))])
        local = np.bincount(i, costs) / visits[-1]
        shares.append(np.exp(-8 * gaussian_filter1d(local, 2, mode="nearest", truncate=3)))
    blend = np.einsum("rt,rtc->tc", shares / np.sum(shares, axis=0), warped)
    traits = np.split(query - blend, OUTPUTS + np.array([0, 2, 3, 4, 5, 7]), axis=1)[:-1]
    expected = [np.average(np.linalg.norm(t, axis=1), weights=np.sum(visits, 0)) for t in traits]

    known = np.vstack(references), np.array([0, 17, 57, 62])
    asked, number = ((query, np.array([0, 23])), 0) if own is None else (known, own)
    found, frames = departures(*asked, *known, 0.05, 8.0), slice(*asked[1][number : number + 2])
    np.testing.assert_allclose(found[0][number], expected, rtol=1e-4)
    np.testing.assert_allclose(found[1][number], nearness, rtol=1e-4)
    np.testing.assert_allclose(found[2][frames], np.sum(visits, 0) / np.sum(visits))
    np.testing.assert_allclose(found[3][frames], -traits[0], atol=1e-5)
