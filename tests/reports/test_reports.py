import csv
import io
from html.parser import HTMLParser
from statistics import NormalDist

import numpy as np
import pytest

import paraph
from paraph.evaluation import Failure
from paraph.reports import charts
from paraph.reports.evaluation import evaluation_page
from paraph.reports.scores import scores_csv

NAMES = ["<script>alert(1)</script>", "=1+1", "a;@b", 'Zoë "Z",\nX']


@pytest.fixture(scope="module")
def result():
    writers = [
        paraph.Writer(name, [signer.genuine(n) for n in range(7)], [signer.forgery(0)])
        for name, signer in zip(NAMES, map(paraph.SyntheticSigner, range(4)), strict=True)
    ]
    return paraph.evaluate(paraph.Corpus("<img src=x>", writers, [Failure("<iframe>", "empty")]))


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
    assert lines == ["guide", "skilled", "random", "guide", "genuine", "skilled", "random"]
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
