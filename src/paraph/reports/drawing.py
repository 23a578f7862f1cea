"""Draws panels, one below the other."""

import html
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw

from paraph._support.arrays import Points
from paraph.reports.sketch import Panel
from paraph.signature.scan import png
from paraph.signature.svg import path

_WIDTH, _INK_HEIGHT, _SIGNAL_HEIGHT, _MARGIN, _TITLE = 720, 320, 70, 20, 26
_INK, _SIGNAL = "#111111", "#2563c9"
# Pillow draws lines without smoothing, so they are drawn large and reduced.
_OVERSAMPLING = 3
# A Braille character is two dots wide and four high. These are its bits, by [row, column].
_BRAILLE, _DOTS = 0x2800, np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_INK_ROWS, _SIGNAL_ROWS = 16, 3


def as_svg(panels: Sequence[Panel]) -> bytes:
    parts, laid_out = [], list(_laid_out(panels))
    for panel, top, _, lines in laid_out:
        colour = _SIGNAL if panel.is_signal else _INK
        parts.append(f'<text x="{_MARGIN}" y="{top + 14}">{html.escape(panel.title)}</text>')
        parts.append(f'<path d="{path(lines)}" fill="none" stroke="{colour}"/>')
    width, bottom = _WIDTH + 2 * _MARGIN, laid_out[-1][2]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom}" '
        f'viewBox="0 0 {width} {bottom}" font-family="sans-serif" font-size="14" stroke-width="2" '
        'stroke-linecap="round" stroke-linejoin="round">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>\n'
    ).encode()


def as_png(panels: Sequence[Panel]) -> bytes:
    laid_out, k = list(_laid_out(panels)), _OVERSAMPLING
    image = Image.new("RGB", ((_WIDTH + 2 * _MARGIN) * k, laid_out[-1][2] * k), "white")
    pen = ImageDraw.Draw(image)
    for panel, top, _, lines in laid_out:
        pen.text((_MARGIN * k, top * k), panel.title, _INK, font_size=14 * k)
        _stroke(pen, [line * k for line in lines], _SIGNAL if panel.is_signal else _INK, 2 * k)
    return png(np.asarray(image.reduce(k)))


def as_text(panels: Sequence[Panel], columns: int) -> Iterator[str]:
    """Lines of Braille dots, for a terminal."""
    for panel in panels:
        rows = _SIGNAL_ROWS if panel.is_signal else _INK_ROWS
        image = Image.new("1", (2 * columns, 4 * rows))
        lines = panel.placed(image.width - 1, image.height - 1)
        _stroke(ImageDraw.Draw(image), lines, "white", 1)
        cells = np.asarray(image).reshape(rows, 4, columns, 2) * _DOTS[:, None]
        yield panel.title
        codes = cells.sum(axis=(1, 3))
        used = np.flatnonzero(codes.any(axis=1))
        for row in codes[used[0] : used[-1] + 1] if len(used) else ():
            yield "".join(chr(_BRAILLE + code) if code else " " for code in row).rstrip()


def _laid_out(panels: Sequence[Panel]) -> Iterator[tuple[Panel, int, int, list[Points]]]:
    top = _MARGIN
    for panel in panels:
        height = _SIGNAL_HEIGHT if panel.is_signal else _INK_HEIGHT
        corner, bottom = complex(_MARGIN, top + _TITLE), top + _TITLE + height + _MARGIN
        yield panel, top, bottom, [line + corner for line in panel.placed(_WIDTH, height)]
        top = bottom


def _stroke(pen: ImageDraw.ImageDraw, lines: Sequence[Points], colour: str, width: int) -> None:
    for line in lines:
        points = [(place.real, place.imag) for place in line.tolist()]
        pen.line(points + points[-1:], colour, width, joint="curve")
        if width > 1:
            pen.circle(points[0], width / 2, colour)
