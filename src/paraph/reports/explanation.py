"""An explanation as HTML with inline SVG, which loads nothing. It shows the signatures."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Points
from paraph.reports.rendering import render
from paraph.signature.svg import fitted, path
from paraph.verification.explanation import Explanation, Ink, Signal

_INK_BOX, _SIGNAL_BOX, _BAR_WIDTH = (400, 200), (400, 110), 200
# From each of these departures on, ink gets the next colour.
_STEPS, _LEVELS = (1.35, 1.9), ("usual", "unusual", "foreign")
_UNITS = {"speed": "in its radii a second", "pressure": "over its mean"}


class _Bar(NamedTuple):
    name: str
    value: float
    left: float
    width: float


def explanation_page(explanation: Explanation, title: str) -> str:
    return render("explanation_page.html", title=title, **_parts(explanation))


def explanation_fragment(explanation: Explanation) -> str:
    """For a page that has `explanation.css`."""
    return render("explanation.html", **_parts(explanation))


def _parts(explanation: Explanation) -> dict[str, object]:
    inks = (explanation.query, explanation.reference)
    return {
        "verdict": explanation.verdict,
        "summary": explanation.summary,
        "nearest": explanation.nearest,
        "inks": [_coloured(ink) for ink in inks if ink is not None],
        "bars": _bars(explanation),
        "signals": [_chart(name, signal) for name, signal in explanation.signals.items()],
        "ink_box": _INK_BOX,
        "signal_box": _SIGNAL_BOX,
        "bar_width": _BAR_WIDTH,
    }


def _coloured(ink: Ink) -> dict[str, str]:
    """A path for each level of departure."""
    (places,) = fitted([ink.places], *_INK_BOX)
    levels = np.digitize(np.zeros(len(places)) if ink.departure is None else ink.departure, _STEPS)
    reach = np.ones(len(places), np.intp) if ink.joined is None else 2 * ink.joined
    return {
        name: path(
            [places[n : n + reach[n]] for n in np.flatnonzero((levels == level) & (reach > 0))]
        )
        for level, name in enumerate(_LEVELS)
    }


def _bars(explanation: Explanation) -> list[_Bar]:
    if not explanation.contributions:
        return []
    parts = {"starting point": explanation.start, **explanation.contributions}
    parts["score"] = explanation.verdict.score
    scale = _BAR_WIDTH / 2 / max(1.0, *map(abs, parts.values()))
    return [
        _Bar(name, value, _BAR_WIDTH / 2 + min(value, 0) * scale, abs(value) * scale)
        for name, value in parts.items()
    ]


def _chart(name: str, signal: Signal) -> dict[str, object]:
    (width, height), seconds = _SIGNAL_BOX, float(signal.seconds[-1]) or 1.0
    top = float(max(signal.high.max(), signal.values.max())) or 1.0

    def line(values: Floats) -> Points:
        return np.asarray(
            signal.seconds / seconds * width + 1j * height * (1 - np.maximum(values, 0) / top)
        )

    return {
        "name": name,
        "unit": _UNITS[name],
        "seconds": seconds,
        "band": path([np.append(line(signal.high), line(signal.low)[::-1])]),
        "line": path([line(signal.values)]),
    }
