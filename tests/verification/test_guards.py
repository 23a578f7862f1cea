"""What holds for every method, a researcher's own included."""

import numpy as np
import pytest

import paraph
from paraph import Trajectory
from paraph.limits import MAX_REFERENCES

random = np.random.default_rng(0)
T = np.linspace(0, 1, 120)
LOOP = np.cos(9 * T), np.sin(9 * T)
MARKS = {
    "one point": (Trajectory([1], [1]), "a dot"),
    "a resting pen": (Trajectory(T * 0 + 5, T * 0 + 9, T, pressure=T + 1), "a dot"),
    "a flickering pixel": (Trajectory(*random.integers(0, 2, (2, 12)).repeat(10, 1), T), "a dot"),
    "a trembling pen": (Trajectory(*random.normal(size=(2, 120)), T), "a dot"),
    "two points": (Trajectory([0, 5], [0, 5]), "a straight line"),
    "level": (Trajectory(T, T * 0, T), "a straight line"),
    "upright": (Trajectory(T * 0, T**2, T), "a straight line"),
    "to and fro": (Trajectory(LOOP[0], 2 * LOOP[0], T), "a straight line"),
    "in whole pixels": (Trajectory((T * 90).round(), (T * 31).round(), T), "a straight line"),
    "by hand": (Trajectory(300 * T, 3 * LOOP[1], T), "a straight line"),
    "with a flourish in the air": (
        Trajectory(T, LOOP[1] * (T > 0.5), T, pen_down=T <= 0.5),
        "a straight line",
    ),
    "all in the air": (Trajectory(*LOOP, T, pen_down=T < 0), "no ink"),
    "an instant": (Trajectory(*LOOP, T / 1000), "a touch of under"),
}


class Credulous(paraph.Template):
    name, threshold = "credulous", -np.inf

    def __init__(self, answer=lambda signatures: [0] * len(signatures)):
        self.answer = answer

    def match(self, signatures):
        return self.answer(signatures)

    def enroll(self, references, *, forgeries, others):
        self.given = references, forgeries, others
        return self


@pytest.mark.parametrize("method", ["default", "dtw", "hsmm", Credulous()])
@pytest.mark.parametrize(("mark", "words"), MARKS.values(), ids=MARKS)
def test_a_trivial_mark_is_neither_enrolled_nor_accepted(references, method, mark, words):
    with pytest.raises(paraph.EnrolmentError, match=f"reference 6: .*{words}"):
        paraph.enroll([*references, mark], method=method)
    template = paraph.enroll(references, method=method)
    verdict = template.verify(mark)
    assert not verdict.accepted
    assert words in verdict.reason
    assert verdict.score == template.scores([references[0], mark])[1] == template.lowest_score


def test_an_own_method_gets_all_that_was_given(references):
    method, (a, b, c, *_) = Credulous(), references
    assert paraph.enroll([a], method=method, forgeries=[b], others=iter([c])).verify(a).accepted
    assert method.given == ([a], [b], [c])


@pytest.mark.parametrize("answer", [[np.nan], [np.inf], [1, 2]])
def test_a_broken_score_is_an_error_and_not_a_verdict(references, answer):
    with pytest.raises(paraph.ArgumentError, match="one number for each"):
        Credulous(lambda _: answer).verify(references[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda known: paraph.enroll([]), "not 0"),
        (lambda known: paraph.enroll(known * MAX_REFERENCES), "1 to 200 references"),
        (lambda known: paraph.enroll(known[0]), "must be a list"),
        (lambda known: paraph.enroll(["a.json"]), r"references\[0\] must be a signature"),
        (lambda known: paraph.enroll(known, method="magic"), "choose from default, dtw"),
        (lambda known: paraph.enroll(known, method=None), "method must be"),
        (lambda known: paraph.enroll(known).verify("a.json"), "the query must be a signature"),
    ],
)
def test_misuse_gets_a_paraph_error(references, call, message):
    with pytest.raises(paraph.ParaphError, match=message):
        call(references)


def test_no_signatures_give_no_scores(references):
    assert paraph.enroll(references).scores([]).shape == (0,)
