"""The default method, as its users meet it."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paraph
from paraph.simulation.devices import as_in_browser, resampled

POORER = [
    {"device": None},
    {"pressure": None},
    {"azimuth": None},
    {"t": None},
    {"device": None, "pressure": None, "azimuth": None},
]


@pytest.fixture(scope="module")
def template(references):
    return paraph.enroll(references)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [1, 2, 4, 7, 20, 40])
def test_accepts_the_signer_and_rejects_others(seed, count):
    signer = paraph.SyntheticSigner(seed)
    template = paraph.enroll(map(signer.genuine, range(count)))
    queries = [signer.genuine(50), signer.forgery(0), paraph.SyntheticSigner(99).genuine(0)]
    verdicts = [template.verify(query) for query in queries]
    assert [verdict.accepted for verdict in verdicts] == [True, False, False]
    np.testing.assert_allclose([v.score for v in verdicts], template.scores(queries))
    assert all(abs(verdict.score) < 3.5 for verdict in verdicts)


def test_origins_and_the_order_of_references_change_nothing(signer, references, template, changed):
    query = signer.genuine(9)
    moved = changed(query, x=query.x + 1234.5, y=query.y - 77.7, t=query.t + 1.8e9)
    expected = pytest.approx(template.verify(query).score, abs=1e-4)
    assert template.verify(moved).score == expected
    assert paraph.enroll(references[::-1]).verify(query).score == expected


@pytest.mark.parametrize("scale", [1e-6, 37.3])
@pytest.mark.parametrize("lacking", [{}, {"t": None}])
def test_units_count_only_on_a_shared_device(signer, template, changed, scale, lacking):
    query = changed(signer.genuine(9), **lacking)
    scaled = changed(query, x=query.x * scale, y=query.y * scale, pressure=query.pressure * 3)
    plain, other = template.scores([changed(each, device="pad") for each in (query, scaled)])
    assert plain == pytest.approx(other, abs=1e-4)
    assert template.verify(scaled).score < template.verify(query).score - 0.2


@pytest.mark.parametrize("degrees", [15, -90, 180])
@pytest.mark.parametrize("pen_turns", [True, False])
def test_turning_the_query_hardly_matters(signer, template, changed, degrees, pen_turns):
    query = signer.genuine(9)
    places = (query.x + 1j * query.y) * np.exp(1j * np.radians(degrees))
    azimuth = (query.azimuth + degrees * pen_turns) % 360
    turned = changed(query, x=places.real, y=places.imag, azimuth=azimuth)
    assert template.verify(turned).score == pytest.approx(template.verify(query).score, abs=0.15)


@pytest.mark.parametrize("rate", [60, 240])
def test_the_sampling_rate_hardly_matters(signer, template, rate):
    query = signer.genuine(9)
    assert np.ptp(template.scores([query, resampled(query, rate)])) < 0.3


def test_the_verdict_names_what_both_sides_have(signer, references, template, changed):
    query = signer.genuine(9)
    assert template.verify(query).channels == ("position", "time", "pressure", "tilt", "device")
    saturated = changed(query, pressure=np.minimum(query.pressure, 0.1), device="pad")
    assert template.verify(saturated).channels == ("position", "time", "tilt")
    poor = paraph.enroll([changed(references[0], t=None, azimuth=None), *references[1:]])
    assert poor.verify(query).channels == ("position", "pressure", "device")


def test_withholding_a_channel_does_not_help_forgers(real_corpus, changed):
    accepted = np.zeros(1 + len(POORER))
    for writer in real_corpus("svc2004-task2").writers:
        template = paraph.enroll(writer.genuine[:5])
        for index, lacking in enumerate([{}, *POORER]):
            scores = template.scores(changed(each, **lacking) for each in writer.forged)
            accepted[index] += (scores >= template.threshold).sum()
    assert 0 < accepted[0] >= accepted[1:].max()


def test_a_simulated_browser_costs_little(real_corpus, changed):
    random = np.random.default_rng(0)

    def eer(change):
        writers = [
            paraph.Writer(w.name, list(map(change, w.genuine)), list(map(change, w.forged)))
            for w in real_corpus("svc2004-task1").writers
        ]
        return paraph.evaluate(paraph.Corpus("changed", writers)).skilled.global_eer_percent

    assert eer(lambda s: as_in_browser(s, random)) < 1.5 * eer(lambda s: changed(s, device=None))


@pytest.mark.parametrize("rate", [0.02, 0.1])
def test_a_target_false_accept_rate_is_roughly_met(real_corpus, rate):
    result = paraph.evaluate(real_corpus("svc2004-task1"), false_accept_rate=rate)
    assert result.fitted_on_corpus
    assert rate / 2 < result.skilled.false_accept_percent / 100 < rate * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"false_accept_rate": 1e-6}, "support a false accept rate from 0.001"),
        ({"false_accept_rate": 5}, "as a fraction"),
        ({"false_accept_rate": 0.01, "method": "dtw"}, "only the method `default`"),
        ({"false_accept_rate": 0.01, "threshold": 1}, "either"),
        ({"threshold": np.nan}, "finite"),
    ],
)
def test_refuses_a_threshold_that_it_cannot_honour(references, options, message):
    with pytest.raises(paraph.ArgumentError, match=message):
        paraph.enroll(references, **options)


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_any_scribble_gets_a_finite_score(references, seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([5, 8, 30, 400]))
    steps = random.normal(size=(2, count)) * (random.random(count) < random.choice([0.2, 1]))
    x, y = np.cumsum(steps.cumsum(axis=1) if seed % 2 else steps, axis=1) * 10.0 ** random.integers(
        -9, 9
    )
    waits = random.choice([0, 0.001, 0.01, 1.0], count, p=random.dirichlet([0.3] * 4))
    scribble = paraph.Trajectory(
        x,
        y,
        waits.cumsum() if seed % 5 else None,
        pressure=random.integers(-1, 3, count),
        pen_down=random.random(count) < random.choice([0.4, 0.9, 1]),
    )
    assert not paraph.enroll(references[:2]).verify(scribble).accepted
    with suppress(paraph.EnrolmentError):
        assert np.isfinite(paraph.enroll([scribble]).scores([references[0], scribble])).all()
