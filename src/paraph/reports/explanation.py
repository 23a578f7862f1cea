"""An explanation as HTML, which loads nothing. It shows the signatures."""

from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

import paraph
from paraph._support.arrays import Floats, Points
from paraph.reports.charts import round_numbers
from paraph.reports.measured import error_rates_for
from paraph.reports.pictures import picture
from paraph.reports.rendering import render
from paraph.signature import Scan
from paraph.signature.digests import digest
from paraph.signature.svg import fitted, path
from paraph.verification.explanation import Explanation, Ink, Signal

_INK_BOX, _SIGNAL_BOX, _BAR_WIDTH = (400, 200), (400, 120), 200
# From each of these departures on, ink gets the next style.
_STEPS, _LEVELS = (1.35, 1.9), ("usual", "unusual", "foreign")
_UNITS = {"speed": "% of the references' average", "pressure": "% of each signature's average"}
# The heading of each aspect, and the line that defines it.
_ASPECTS = {
    "shape": ("Shape", "Where the strokes run, against the references."),
    "rhythm": ("Rhythm", "The pen's direction and speed from moment to moment."),
    "pressure": ("Pressure", "Where the pen was pressed hard, and where lightly."),
    "tilt": ("Tilt", "The angle at which the pen was held."),
    "duration": ("Pauses", "The time that the pen spent in the air."),
    "missing ink": ("Missing ink", "Strokes of the references that this signature lacks."),
    "ink weight": ("Ink weight", "Where the line is heavy, and where light."),
    "other signatures": ("Other signatures", "Trying several signatures makes a match weaker."),
}
_START = ("Starting point", "The score of a signature that is as close as the references are.")
_LEAST_SHOWN = 0.005


class _Bar(NamedTuple):
    name: str
    meaning: str
    value: float
    left: float
    width: float


class _Exhibit(NamedTuple):
    name: str
    digest: str
    picture: str
    remark: str = ""


def explanation_page(explanation: Explanation, title: str) -> str:
    """Make a report of an explanation, as one HTML page that loads nothing.

    Parameters
    ----------
    explanation
        What `Template.explain` or `Store.explain` gave.
    title
        The page's heading.

    Returns
    -------
    str
        The page. It shows the signatures, so treat it as biometric data.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
    >>> page = paraph.explanation_page(template.explain(signer.genuine(5)), "Order 17")
    >>> "Order 17" in page
    True
    """
    return render("explanation_page.html", title=title, **_parts(explanation))


def explanation_fragment(explanation: Explanation) -> str:
    """For a page that has `explanation.css`."""
    return render("explanation.html", **_parts(explanation))


def _parts(why: Explanation) -> dict[str, object]:
    references = _references(why)
    return {
        "verdict": why.verdict,
        "summary": why.summary,
        "questioned": _questioned(why),
        "is_scan": isinstance(why.signature, Scan),
        "references": references,
        "copied": [references[number].name for number in why.copied],
        "nearest": why.nearest,
        "beside": next(
            (references[n] for n in (*why.copied, why.nearest) if references and n is not None),
            None,
        ),
        "query_ink": why.query and _styled(why.query, _LEVELS),
        # A reference's departures are the strokes that the query lacks.
        "reference_ink": why.reference and _styled(why.reference, ("usual", "usual", "lacking")),
        "bars": _bars(why),
        "signals": [_chart(name, signal) for name, signal in why.signals.items()],
        "made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC, by paraph {paraph.__version__}",
        "model": why.model,
        "error_rates": error_rates_for(why),
        "ink_box": _INK_BOX,
        "signal_box": _SIGNAL_BOX,
        "bar_width": _BAR_WIDTH,
    }


def _questioned(why: Explanation) -> _Exhibit | None:
    query, verdict = why.signature, why.verdict
    if query is None or not (isinstance(query, Scan) or query.pen_down.any()):
        return None
    place = (verdict.page, verdict.box) if verdict.page and verdict.box else None
    return _Exhibit(query.source or "", digest(query), picture(query, place))


def _references(why: Explanation) -> list[_Exhibit]:
    remarks = {why.nearest: "The nearest."} | dict.fromkeys(why.copied, "This one was copied.")
    remarks |= dict.fromkeys(why.set_aside, "Set aside, as it fits the others badly.")
    return [
        _Exhibit(
            f"Reference {number + 1}" + (f" ({each.source})" if each.source else ""),
            digest(each),
            picture(each),
            remarks.get(number, ""),
        )
        for number, each in enumerate(why.references)
    ]


def _styled(ink: Ink, styles: tuple[str, ...]) -> dict[str, str]:
    """A path for each style, by the level of departure. The widest comes first, to lie beneath."""
    (places,) = fitted([ink.places], *_INK_BOX)
    levels = np.digitize(np.zeros(len(places)) if ink.departure is None else ink.departure, _STEPS)
    reach = np.ones(len(places), np.intp) if ink.joined is None else 2 * ink.joined
    chosen = {name: np.array(styles)[levels] == name for name in reversed(styles)}
    chosen["usual"] = reach > 0
    return {
        name: path([places[n : n + reach[n]] for n in np.flatnonzero(rows & (reach > 0))])
        for name, rows in chosen.items()
    }


def _bars(why: Explanation) -> list[_Bar]:
    if not why.contributions:
        return []
    shown = {_ASPECTS[name]: v for name, v in why.contributions.items() if abs(v) >= _LEAST_SHOWN}
    parts = {_START: why.start, **shown, ("Score", ""): why.verdict.score}
    scale = _BAR_WIDTH / 2 / max(1.0, *map(abs, parts.values()))
    return [
        _Bar(*words, value, _BAR_WIDTH / 2 + min(value, 0) * scale, abs(value) * scale)
        for words, value in parts.items()
    ]


def _chart(name: str, signal: Signal) -> dict[str, object]:
    (width, height), seconds = _SIGNAL_BOX, float(signal.seconds[-1]) or 1.0
    usual = (float((signal.low + signal.high).mean()) / 2 or 1.0) if name == "speed" else 1.0
    top = float(max(signal.high.max(), signal.values.max())) or 1.0

    def line(values: Floats) -> Points:
        return np.asarray(
            signal.seconds / seconds * width + 1j * height * (1 - np.maximum(values, 0) / top)
        )

    percents = round_numbers(0, 100 * top / usual).tolist()
    return {
        "name": name,
        "unit": _UNITS[name],
        "x_ticks": [(width * s / seconds, f"{s:g}") for s in round_numbers(0, seconds).tolist()],
        "y_ticks": [(height * (1 - p / 100 * usual / top), f"{p:g}") for p in percents],
        "band": path([np.append(line(signal.high), line(signal.low)[::-1])]),
        "line": path([line(signal.values)]),
    }
