"""Stray taps, dots, and signers who use several devices."""

from dataclasses import replace

import numpy as np
import pytest

import paraph
from paraph.ink.rendering import on_paper
from paraph.simulation.accidents import with_a_tap
from paraph.simulation.devices import as_in_browser


@pytest.mark.parametrize("before", [True, False])
def test_a_stray_tap_costs_under_a_point(real_corpus, before):
    random = np.random.default_rng(0)

    def accepted(on_references, on_queries):
        found = []
        for writer in real_corpus("svc2004-task2").writers:
            template = paraph.enroll(map(on_references, writer.genuine[:5]))
            found += template.verdicts(map(on_queries, writer.genuine[5::2]))
        return np.mean([each.accepted for each in found])

    def tapped(signature):
        return with_a_tap(signature, random, before=before)

    def same(signature):
        return signature

    assert min(accepted(tapped, same), accepted(same, tapped)) > accepted(same, same) - 0.01


def dotted(signature):
    """With a dot above its middle, as on an i."""
    x, y = signature.x.mean(), signature.y.mean() + signature.x.std()
    return paraph.Trajectory(
        np.append(signature.x, [x] * 4),
        np.append(signature.y, [y] * 4),
        np.append(signature.t, signature.t[-1] + [0.1, 0.2, 0.21, 0.22]),
        pen_down=np.append(signature.pen_down, [False, True, True, True]),
    )


def test_a_dot_that_the_references_share_counts(signer, references):
    query = signer.genuine(5)
    with_dot, without = paraph.enroll(map(dotted, references)).scores([dotted(query), query])
    assert with_dot > without + 0.3


def by_finger(signature, seed=0):
    return replace(as_in_browser(signature, np.random.default_rng(seed)), device="a touch screen")


def test_each_query_is_judged_by_the_references_of_its_own_kind(signer, references):
    fingers = [by_finger(signer.genuine(n)) for n in (10, 11, 12)]
    scans = [on_paper(signer.genuine(n)) for n in (13, 14, 15)]
    mixed = paraph.enroll([*scans, *references, *fingers], false_accept_rate=0.01)
    for own, make in ((references, lambda pen: pen), (fingers, by_finger), (scans, on_paper)):
        queries = [make(signer.genuine(5)), make(signer.forgery(0))]
        assert mixed.scores(queries) == pytest.approx(paraph.enroll(own).scores(queries))
    assert mixed.explain(by_finger(signer.genuine(5))).nearest >= len(scans + references)
    renamed = replace(references[0], pressure=None, azimuth=None, device="a touch screen")
    disguised = [renamed, on_paper(references[0])]
    assert [each.code for each in mixed.verdicts(disguised)] == ["copy", "copy"]


def test_another_kind_of_reference_is_no_way_in_for_a_stranger(references):
    with pytest.raises(paraph.EnrolmentError, match="another person"):
        paraph.enroll([*references, by_finger(paraph.SyntheticSigner(77).genuine(0))])


def test_a_new_kind_of_device_is_never_rejected_by_its_score(real_corpus):
    codes = set()
    for writer in real_corpus("sigwicomp2013-japanese").writers:
        template = paraph.enroll(writer.genuine[:5])
        codes |= {v.code for v in template.verdicts(map(by_finger, writer.genuine[5:9]))}
    assert "new_device" in codes <= {"new_device", "inconclusive", "match"}


@pytest.mark.parametrize(("width", "is_same"), [(585, True), (300, False)])
def test_a_pad_that_is_a_little_narrower_is_the_same_device(signer, references, width, is_same):
    template = paraph.enroll(replace(each, device="web pen 1280x800@1 600") for each in references)
    query = replace(signer.genuine(5), device=f"web pen 1280x800@1 {width}")
    assert ("device" in template.verify(query).channels) == is_same


def test_confirmations_cut_the_false_rejects(real_corpus):
    corpus = real_corpus("svc2004-task1")
    first, confirmed = (paraph.evaluate(corpus, protocol=p) for p in ("first-5", "confirmed-5"))
    assert first.trial_counts == confirmed.trial_counts
    assert confirmed.skilled.false_reject_percent <= 0.4 * first.skilled.false_reject_percent
    assert confirmed.skilled.false_accept_percent < first.skilled.false_accept_percent + 0.5
