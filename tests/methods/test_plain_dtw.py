import itertools
from functools import partial

import numpy as np
import pytest
from dtaidistance import dtw_ndim

import paraph
from paraph.ink.time_functions import time_functions

enroll = partial(paraph.enroll, method="dtw")


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("count", [1, 3, 5, 12])
def test_accepts_the_signer_and_rejects_others(seed, count):
    signer = paraph.SyntheticSigner(seed)
    template = enroll(signer.genuine(number) for number in range(count))
    queries = [signer.genuine(20), signer.forgery(0), paraph.SyntheticSigner(99).genuine(0)]
    verdicts = [template.verify(query) for query in queries]
    assert [verdict.accepted for verdict in verdicts] == [True, False, False]
    assert [verdict.score for verdict in verdicts] == template.scores(queries).tolist()


def test_the_score_is_the_baseline_formula(signer, references):
    def cost(first, second):
        a, b = time_functions(first).copy(), time_functions(second).copy()
        return dtw_ndim.distance_fast(a, b) ** 2 / (len(a) + len(b)) / 12

    query = signer.forgery(1)
    costs = [cost(query, reference) for reference in references]
    spread = np.mean([cost(*pair) for pair in itertools.combinations(references, 2)])
    score = enroll(references).verify(query).score
    assert score == pytest.approx(-(min(costs) + np.mean(costs)) / spread**0.5, rel=1e-4)


@pytest.mark.parametrize("scale", [1e-6, 1, 37.3])
def test_origin_and_units_change_nothing(signer, references, changed, scale):
    smooth = signer.genuine(7)
    # Whole pixels make the pen rest and reverse exactly, where rounding could swing an angle.
    query = changed(smooth, x=(smooth.x * 4).round(), y=(smooth.y * 4).round())
    moved = changed(
        query,
        x=(query.x + 1234.5) * scale,
        y=(query.y - 77.7) * scale,
        t=query.t + 1.8e9,
        pressure=query.pressure * scale,
    )
    first, second = enroll(references).scores([query, moved])
    assert first == pytest.approx(second, rel=1e-5)


def test_pressure_counts_only_where_every_signature_has_it(signer, references, changed):
    def bare(signature):
        return changed(signature, pressure=None)

    query = signer.genuine(7)
    without = enroll(map(bare, references)).verify(bare(query)).score
    constant = changed(query, pressure=np.full(len(query), 0.5))
    scores = enroll(references).scores([bare(query), query, constant])
    assert scores[0] == scores[2] == without != scores[1]
    assert enroll([bare(references[0]), *references[1:]]).verify(query).score == without


@pytest.mark.parametrize("count", [1, 3])
def test_a_repeated_reference_counts_once(signer, references, count):
    query = signer.genuine(7)
    once, thrice = (enroll(references[:count] * times).verify(query) for times in (1, 3))
    assert once == thrice


def test_meets_its_target_on_a_corpus_that_it_never_saw(real_corpus):
    result = paraph.evaluate(real_corpus("svc2004-task2"), method="dtw", protocol="first-5")
    assert not result.fitted_on_corpus
    assert result.trial_counts == {"genuine": 600, "skilled": 800, "random": 1560}
    assert result.skilled.global_eer_percent <= 10
    assert result.random.false_accept_percent <= 0.1
