import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph
from paraph.ink.rendering import on_paper


class Fixed(paraph.Template):
    """Gives every signature one score."""

    name, threshold, reject_below = "fixed", 0.3, -1.5

    def __init__(self, score):
        self.score = score

    def enroll(self, references, **_):
        return self

    def match(self, signatures):
        return [self.score] * len(signatures)


@pytest.mark.parametrize(
    ("score", "options", "outcome", "code"),
    [
        (0.3, {}, "accepted", "match"),
        (0.29, {}, "review", "inconclusive"),
        (-1.5, {}, "review", "inconclusive"),
        (-1.51, {}, "rejected", "mismatch"),
        (2.5, {"threshold": 2.6}, "review", "below_threshold"),
        (2.5, {"threshold": 2.6, "reject_below": 2.6}, "rejected", "below_threshold"),
        (0.5, {"reject_below": 1}, "rejected", "below_threshold"),
        (-2, {"threshold": -3}, "accepted", "above_threshold"),
        (-4, {"threshold": -3}, "rejected", "mismatch"),
        (-1e9, {"threshold": -1e9}, "accepted", "above_threshold"),
    ],
)
def test_outcomes_and_codes(references, score, options, outcome, code):
    for given_as in (options, {"policy": paraph.Policy(**options)}):
        verdict = paraph.enroll(references, method=Fixed(score), **given_as).verify(references[0])
        assert (verdict.outcome, verdict.code) == (outcome, code)
        assert verdict.accepted == (outcome == "accepted")


@given(st.floats(-4, 4), st.floats(-4, 4), st.floats(0, 4))
def test_the_reason_never_contradicts_the_score(references, score, threshold, band):
    options = {"threshold": threshold, "reject_below": threshold - band}
    verdict = paraph.enroll(references, method=Fixed(score), **options).verify(references[0])
    assert verdict.accepted == (score >= threshold)
    assert score < 0 or "differs" not in verdict.reason
    assert score > 0 or "matches" not in verdict.reason


def test_a_policy_is_immutable_and_changes_no_template(references):
    with pytest.raises(dataclasses.FrozenInstanceError):
        paraph.Policy().threshold = 1
    built = Fixed(1.0)
    assert paraph.enroll(references, method=built, threshold=2).threshold == 2
    assert vars(built) == {"score": 1.0}


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0, "reject_below": 1},
        {"reject_below": float("nan")},
        {"policy": paraph.Policy(), "threshold": 1},
        {"policy": 0.3},
    ],
)
def test_a_contradictory_policy_is_refused(references, options):
    with pytest.raises(paraph.ArgumentError):
        paraph.enroll(references, **options)


def test_what_a_guard_stops_has_a_code_and_fails_under_any_policy(references):
    template = paraph.enroll(references, threshold=-99)
    dot = paraph.Trajectory([1, 1], [1, 1])
    found = [(v.outcome, v.code, v.judged) for v in template.verdicts([references[0], dot])]
    assert found == [("rejected", "copy", False), ("rejected", "too_simple", False)]


def test_a_method_with_no_band_of_its_own_sends_nothing_to_review(signer, references):
    verdict = paraph.enroll(references, method="dtw", threshold=0).verify(signer.genuine(5))
    assert verdict.outcome == "rejected"


@pytest.mark.parametrize("form", [lambda pen: pen, on_paper], ids=["pen", "scan"])
def test_a_template_can_be_sent_to_another_process(signer, references, form):
    template, query = paraph.enroll(map(form, references), threshold=1), form(signer.genuine(5))
    verdict = template.verify(query)
    assert pickle.loads(pickle.dumps(template)).verify(query) == verdict


def test_any_kind_of_number_is_logged_as_a_float(references, signer, tmp_path):
    with paraph.Store(tmp_path / "signers.db") as store:
        store.enroll("ann", references)
        store.verify("ann", signer.genuine(5), threshold=9, reject_below=np.float32(-2))
        assert repr(list(store.log("ann")[0].policy.values())) == "[9.0, -2.0]"
