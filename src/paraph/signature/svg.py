"""Strokes as SVG. Places are complex numbers."""

from collections.abc import Sequence

import numpy as np

from paraph._support.arrays import Points

_SIDE, _MARGIN = 600, 12


def fitted(strokes: Sequence[Points], width: float, height: float) -> list[Points]:
    """Centred in a box with y down, as large as fits, for strokes with y up."""
    places = np.concatenate([*strokes, []]).conj()
    if len(places) == 0:
        return []
    low, high = (complex(end(places.real), end(places.imag)) for end in (np.min, np.max))
    scale = max((high - low).real / width, (high - low).imag / height, 1e-300)
    return [(s.conj() - (low + high) / 2) / scale + complex(width, height) / 2 for s in strokes]


def path(strokes: Sequence[Points]) -> str:
    """The `d` of a path. A stroke of one point shows as a dot."""
    lines = ([f"{p.real:.2f},{p.imag:.2f}" for p in stroke.tolist()] for stroke in strokes)
    return "".join(f"M{line[0]}L{' '.join(line[1:] or line)}" for line in lines)


def ink_svg(strokes: Sequence[Points]) -> str:
    placed = fitted(strokes, _SIDE, _SIDE)
    places = np.concatenate([*placed, [complex(_SIDE, _SIDE) / 2]])
    left, top = places.real.min() - _MARGIN, places.imag.min() - _MARGIN
    width, height = np.ptp(places.real) + 2 * _MARGIN, np.ptp(places.imag) + 2 * _MARGIN
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}">'
        f'<rect x="{left:.0f}" y="{top:.0f}" {size} fill="white"/>'
        f'<path d="{path(placed)}" fill="none" stroke="black" stroke-width="2.5" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>\n'
    )
