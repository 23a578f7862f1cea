import csv
import io
import json
import re
from html.parser import HTMLParser
from statistics import NormalDist

import numpy as np
import pytest

import paraph
from paraph.evaluation import Failure
from paraph.evaluation.protocols import Protocol
from paraph.evaluation.summary import summarise
from paraph.evaluation.trials import Trial
from paraph.ink.rendering import on_paper
from paraph.reports import charts
from paraph.reports.evaluation import evaluation_page
from paraph.reports.scores import scores_csv
from paraph.signature.digests import digest

NAMES = ["<script>alert(1)</script>", "=1+1", "a;@b", 'Zoë "Z",\nX']


@pytest.fixture(scope="module")
def result():
    writers = [
        paraph.Writer(name, [signer.genuine(n) for n in range(7)], [signer.forgery(0)])
        for name, signer in zip(NAMES, map(paraph.SyntheticSigner, range(4)), strict=True)
    ]
    corpus = paraph.Corpus("<img src=x>", writers, [Failure("<iframe>", "empty")])
    return paraph.evaluate(corpus, threshold=9)  # so that every writer has errors


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def points(polyline):
    return np.array([point.split(",") for point in polyline.split()], float)


def test_the_page_has_its_parts_and_names_stay_text(result):
    page = Page(evaluation_page(result))
    lines = [found["class"] for tag, found in page.tags if tag == "polyline"]
    assert lines[:7] == ["guide", "skilled", "random", "guide", "genuine", "skilled", "random"]
    assert "Tippett" in page.text
    assert not {"script", "img", "iframe", "link"} & {tag for tag, _ in page.tags}
    for text in (*NAMES, "<img src=x>", "Could not read <iframe>: empty", "Worst writers"):
        assert text in page.text


def test_the_det_curve_meets_the_diagonal_at_the_tick_of_its_eer():
    random, gap = np.random.default_rng(0), 2 * NormalDist().inv_cdf(0.9)
    scores = {"genuine": random.normal(gap, 1, 20_000), "skilled": random.normal(0, 1, 20_000)}
    chart = charts.det_chart(scores)
    x, y = ({label: at for at, label in ticks}["10"] for ticks in (chart.x_ticks, chart.y_ticks))
    assert np.hypot(*(points(chart.lines["skilled"]) - (x, y)).T).min() < 3


def test_histograms_and_the_threshold_stand_at_their_ticks():
    chart = charts.score_chart({"genuine": [4.0] * 9, "skilled": [0.0] * 9}, threshold=1.0)
    at = {label: x for x, label in chart.x_ticks}
    assert points(chart.guide)[:, 0].tolist() == [at["1"]] * 2
    for kind, label in (("genuine", "4"), ("skilled", "0")):
        x, y = points(chart.lines[kind]).T
        assert x[y == y.min()].min() <= at[label] <= x[y == y.min()].max()
        assert y.min() == {label: y for y, label in chart.y_ticks}["100"]


def test_the_score_file_is_exact_and_holds_no_formula(result):
    rows = list(csv.DictReader(io.StringIO(scores_csv(result))))
    assert [float(row["score"]) for row in rows] == [trial.score for trial in result.trials]
    assert {row["writer"] for row in rows} == {NAMES[0], "'=1+1", "a;'@b", NAMES[3]}
    assert not any(row["signature"].startswith("=") for row in rows)


def test_the_worst_writers_are_those_with_errors_at_the_threshold():
    def trial(writer, kind, score):
        outcome = "accepted" if score > 0 else "rejected"
        return Trial(1, writer, kind, "", score, 0, score > 0, outcome, "match")

    scores = {"faultless": (1, -1), "forged with ease": (2, 1)}
    trials = [
        trial(w, *each)
        for w in scores
        for each in zip(("genuine", "skilled"), scores[w], strict=True)
    ]
    summary = summarise(paraph.Corpus("c", []), paraph.Hsmm(), Protocol("first", 1), 0, trials, [])
    text = Page(evaluation_page(summary)).text
    assert ("forged with ease" in text, "faultless" in text) == (True, False)


@pytest.mark.parametrize("form", [lambda pen: pen, on_paper], ids=["pen", "scan"])
def test_a_report_names_and_shows_all_that_was_compared(signer, references, form):
    known, query = list(map(form, references)), form(signer.forgery(0))
    template = paraph.enroll(known)
    page = Page(paraph.explanation_page(template.explain(query), "A forgery"))
    pictures = [found["alt"] for tag, found in page.tags if tag == "img"]
    assert pictures[-5:] == [f"Reference {n}" for n in range(1, 6)]
    assert ("This signature" in pictures) == (query.kind == "scan")
    for text in (*map(digest, [query, *known]), f"{query.kind}-", "UTC", "With 5 references"):
        assert text in page.text
    assert not any(text in page.text for text in ("0.00", "Duration", "radii"))
    assert "It copies Reference 3." in paraph.explanation_page(template.explain(known[2]), "A copy")
    stricter = paraph.enroll(known, threshold=2).explain(query)
    assert "None were measured" in paraph.explanation_page(stricter, "Another threshold")


def test_the_error_rates_in_reports_are_those_of_the_docs(root):
    def ranges(page, count):
        section = re.search(
            r"(?s)\| Corpus \| Protocol .*?\n\n", (root / "docs" / page).read_text()
        )[0]
        rows = [line.split(" | ") for line in section.splitlines() if f"| first-{count} |" in line]
        rates = np.array([row[4:6] for row in rows if "," not in row[0]], float)
        return [[min(column), max(column)] for column in rates.T.tolist()]

    pages = {"pen": "accuracy.md", "scan": "scan-accuracy.md"}
    documented = {
        kind: {str(n): ranges(page, n) for n in (1, 3, 5)} for kind, page in pages.items()
    }
    assert json.loads((root / "src/paraph/reports/measured.json").read_text()) == documented
