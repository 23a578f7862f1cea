import numpy as np
import pytest

import paraph
from paraph.ink.rendering import on_paper
from paraph.methods.learned.calibration import Scorer
from paraph.methods.learned.matcher import Evidence


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("form", [lambda pen: pen, on_paper], ids=["pen", "scan"])
def test_the_parts_add_up_to_the_score(signer, references, form, count):
    template = paraph.enroll(map(form, references[:count]))
    starts = []
    for query, word in ((signer.genuine(6), "genuine"), (signer.forgery(0), "forgery")):
        why = template.explain(form(query))
        assert why.verdict == template.verify(form(query))
        assert why.start + sum(why.contributions.values()) == pytest.approx(why.verdict.score)
        assert abs(why.start) < -template.lowest_score
        starts.append(why.start)
        assert word in why.summary or count == 1
        assert "array" not in repr(why)
    assert starts[0] == pytest.approx(starts[1])


def test_the_parts_equal_a_sum_of_small_steps():
    scorer = Scorer(np.array([-3.0, -1.0, -2.0, -0.5]), 6.0, 3.5, 0.0)
    typical, evidence = np.array([-1.0, 0.2, 0.0, 0.0]), np.array([1.5, -0.4, 0.7, 2.0])
    start, parts = scorer.contributions(
        Evidence(evidence, typical, 0), typical, ["a", "b", "a", None]
    )
    typical[-1] = evidence[-1]
    assert start == pytest.approx(3.5 * np.tanh(7.8 / 3.5))

    def score(values):
        return scorer.score(Evidence(values, typical, 0))

    steps, expected = 5000, np.zeros(4)
    for place in np.linspace(typical, evidence, steps, endpoint=False):
        moves = np.diag(evidence - typical) / steps
        expected += [score(place + move) - score(place) for move in moves]
    assert parts == pytest.approx({"a": expected[0] + expected[2], "b": expected[1]}, abs=0.01)


def test_a_change_of_pressure_shows_under_pressure(signer, references, changed):
    template, query = paraph.enroll(references), signer.genuine(6)
    odd = changed(query, pressure=(1.2 - query.pressure) * query.pen_down)
    before, after = (template.explain(each) for each in (query, odd))
    assert list(after.contributions) == ["rhythm", "shape", "pressure", "tilt", "duration"]
    moved = {name: after.contributions[name] - part for name, part in before.contributions.items()}
    assert min(moved, key=moved.get) == "pressure"
    outside = [
        ((s.values < s.low) | (s.values > s.high)).mean()
        for s in (why.signals["pressure"] for why in (before, after))
    ]
    assert outside[1] > outside[0] + 0.2


@pytest.mark.parametrize("form", [lambda pen: pen, on_paper], ids=["pen", "scan"])
def test_the_ink_departs_where_it_was_changed(signer, references, changed, form):
    query = signer.genuine(6)
    right = query.x > np.percentile(query.x, 75)
    wobbly = changed(query, y=query.y + right * 2 * np.sin(query.t * 70))
    ink = paraph.enroll(map(form, references)).explain(form(wobbly)).query
    across = ink.places.real
    assert (
        ink.departure[across > np.percentile(across, 85)].mean()
        > 1.4 * ink.departure[across < np.median(across)].mean()
    )


def test_the_page_keeps_a_title_as_text_and_a_copy_has_no_chart(references):
    page = paraph.explanation_page(paraph.enroll(references).explain(references[0]), "<b>x</b>")
    assert ("<b>" in page, "<svg" in page, "copy of a reference" in page) == (False, False, True)
    with pytest.raises(paraph.ArgumentError, match="can explain"):
        paraph.enroll(references[1:], method="dtw").explain(references[0])
