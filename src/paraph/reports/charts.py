"""The geometry of an evaluation's charts, in a box of `WIDTH` by `HEIGHT` with y down."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paraph._support.arrays import Floats
from paraph.evaluation.rates import best_calibration, error_curve

WIDTH, HEIGHT = 360, 300

_DET_TICKS = (0.1, 0.5, 2, 5, 10, 20, 40, 60)
_DET_RANGE = (0.0005, 0.7)
_BINS, _WIDEST_RATIO = 50, 3
_probit = np.vectorize(NormalDist().inv_cdf, otypes=[np.float64])

_Ticks = list[tuple[float, str]]
Scores = Mapping[str, Sequence[float]]


class Chart(NamedTuple):
    """Ticks are positions with labels. `lines` and `guide` hold the points of SVG polylines."""

    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: dict[str, str]
    guide: str


def det_chart(scores: Scores) -> Chart:
    """False rejects against false accepts on normal-deviate axes, for each kind of forgery."""
    lines = {}
    for kind, forged in scores.items():
        if kind != "genuine":
            curve = error_curve(scores["genuine"], forged)
            lines[kind] = _polyline(_deviate(curve.false_accept), _deviate(curve.false_reject))
    places = _deviate(np.divide(_DET_TICKS, 100))
    labels = [f"{tick:g}" for tick in _DET_TICKS]
    return Chart(*_ticks(places, labels, places, labels), lines, _polyline([0, 1], [0, 1]))


def score_chart(scores: Scores, threshold: float) -> Chart:
    """A histogram for each kind of trial. The end bins also hold the outermost 0.5% of scores."""
    low, high = _span(scores, threshold)
    shares = {
        kind: np.histogram(np.clip(values, low, high), _BINS, (low, high))[0] * 100 / len(values)
        for kind, values in scores.items()
    }
    top = 1.05 * max(share.max() for share in shares.values())
    edges = np.linspace(0, 1, _BINS + 1).repeat(2)
    lines = {kind: _polyline(edges, np.pad(s.repeat(2), 1) / top) for kind, s in shares.items()}
    guide = _polyline([(threshold - low) / (high - low)] * 2, [0, 1])
    return Chart(*_even_ticks((low, high), (0, top)), lines, guide)


def tippett_chart(scores: Scores, threshold: float) -> Chart:
    """For each kind of trial, the share that reaches each score."""
    low, high = _span(scores, threshold)
    places = np.linspace(0, 1, WIDTH + 1)
    lines = {
        kind: _polyline(
            places, 1 - np.sort(values).searchsorted(low + places * (high - low)) / len(values)
        )
        for kind, values in scores.items()
    }
    guide = _polyline([(threshold - low) / (high - low)] * 2, [0, 1])
    return Chart(*_even_ticks((low, high), (0, 100)), lines, guide)


def calibration_chart(scores: Scores, kind: str) -> Chart:
    """The log10 likelihood ratio that the trials bear out, against the one that was claimed."""
    claimed, _, _, chance = best_calibration(scores["genuine"], scores[kind])
    # Beyond where the two kinds overlap, the trials show no ratio.
    known = (chance > 0) & (chance < 1)
    found = np.log10(chance[known] / (1 - chance[known]))
    x, y = (np.clip(each / (2 * _WIDEST_RATIO) + 0.5, 0, 1) for each in (claimed[known], found))
    span = (-_WIDEST_RATIO, _WIDEST_RATIO)
    return Chart(*_even_ticks(span, span), {kind: _polyline(x, y)}, _polyline([0, 1], [0, 1]))


def _span(scores: Scores, threshold: float) -> tuple[float, float]:
    low, high = np.percentile(np.concatenate(list(scores.values())), [0.5, 99.5])
    low, high = min(low, threshold), max(high, threshold)
    margin = (high - low) / _BINS or 1.0
    return low - margin, high + margin


def _even_ticks(*spans: tuple[float, float]) -> tuple[_Ticks, _Ticks]:
    """For the span across, and the span up."""
    (x, x_labels), (y, y_labels) = (
        (
            (round_numbers(low, high) - low) / (high - low),
            [f"{v:g}" for v in round_numbers(low, high)],
        )
        for low, high in spans
    )
    return _ticks(x, x_labels, y, y_labels)


def _deviate(rates: Floats) -> Floats:
    low, high = _probit(_DET_RANGE)
    return np.asarray((_probit(np.clip(rates, *_DET_RANGE)) - low) / (high - low), np.float64)


def round_numbers(low: float, high: float) -> Floats:
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(power * m for m in (1, 2, 5, 10) if (high - low) / (power * m) <= 7.001)
    return np.asarray(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0)


def _pixels(x: ArrayLike, y: ArrayLike) -> tuple[list[float], list[float]]:
    across, down = np.multiply(x, WIDTH), np.subtract(1, y) * HEIGHT
    return across.round(1).tolist(), down.round(1).tolist()


def _ticks(
    x: ArrayLike, x_labels: list[str], y: ArrayLike, y_labels: list[str]
) -> tuple[_Ticks, _Ticks]:
    across, down = _pixels(x, y)
    return list(zip(across, x_labels, strict=True)), list(zip(down, y_labels, strict=True))


def _polyline(x: ArrayLike, y: ArrayLike) -> str:
    """Points that round to the same place are written once, which bounds the page's size."""
    return " ".join(dict.fromkeys(f"{a:g},{b:g}" for a, b in zip(*_pixels(x, y), strict=True)))
