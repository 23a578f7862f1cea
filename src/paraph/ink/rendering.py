"""Draws a pen signature as a grey image."""

import math

import numpy as np

from paraph._support.arrays import Floats, Mask, Pixels, Points
from paraph._support.compiling import kernel
from paraph.ink.channels import channels_of
from paraph.ink.interpolation import monotone_cubic
from paraph.ink.timing import visible_strokes
from paraph.signature import Scan, Trajectory
from paraph.signature.scan import WHITE

SIDE = 256
_PEN_RADIUS = 1.5


def render(signature: Trajectory, *, pressure: bool = True) -> Pixels:
    """Bright ink on black, upright, centred and as large as fits in `SIDE` x `SIDE` pixels.

    Brightness is pressure, over the signature's greatest; without pressure, ink is white.
    The signature must hold some ink.
    """
    down = signature.pen_down
    x, y = signature.x, -signature.y
    size = max(np.ptp(x[down]), np.ptp(y[down])) or 1.0
    scale = (SIDE - 2 * _PEN_RADIUS - 2) / size
    x, y = ((axis - (axis[down].min() + axis[down].max()) / 2) * scale for axis in (x, y))
    brightness = np.ones(len(x))
    if pressure and signature.pressure is not None and channels_of(signature).pressure:
        brightness = np.maximum(signature.pressure, 0) / np.abs(signature.pressure[down]).max()
    middle = (SIDE - 1) / 2
    image = np.zeros((SIDE, SIDE))
    _draw(image, x + middle, y + middle, brightness, down, _PEN_RADIUS)
    return (WHITE * image).round().astype(np.uint8)


def on_paper(signature: Trajectory, size: int = 600, pen: float = 3.0) -> Scan:
    """Black on white, `size` pixels along the longer side of the ink, with a pen so many wide.

    The signature must hold some ink.
    """
    places = np.asarray(signature.x - 1j * signature.y, np.complex128)
    inked = places[signature.pen_down]
    places -= complex(inked.real.min(), inked.imag.min())
    scale = size / (max(np.ptp(inked.real), np.ptp(inked.imag)) or 1.0)
    margin = size / 20 + pen
    sides = [math.ceil(np.ptp(axis) * scale + 2 * margin) for axis in (inked.imag, inked.real)]
    image = np.zeros(sides)
    for stroke in visible_strokes(signature):
        curve = smooth_curve(places[stroke] * scale) + margin * (1 + 1j)
        level = np.ones(len(curve))
        _draw(image, curve.real.copy(), curve.imag.copy(), level, level > 0, pen / 2)
    return Scan((WHITE * (1 - image)).round().astype(np.uint8), source=signature.source)


def smooth_curve(places: Points) -> Points:
    """Through the points of one stroke, which straight lines would join with corners."""
    knots = np.arange(len(places), dtype=np.float64)
    at = np.arange(0, knots[-1] + 0.1, 0.25)
    x, y = (monotone_cubic(at, knots, axis.copy(), 0.0) for axis in (places.real, places.imag))
    return np.asarray(x + 1j * y)


@kernel
def _draw(
    image: Floats,
    x: Floats,
    y: Floats,
    brightness: Floats,
    down: Mask,
    radius: float,
) -> None:
    (height, width), reach = image.shape, radius + 0.5
    for start in range(len(x)):
        if not down[start]:
            continue
        end = start + 1 if start + 1 < len(x) and down[start + 1] else start
        dx, dy = x[end] - x[start], y[end] - y[start]
        # Dabs of the pen, half a pixel apart.
        dabs = math.ceil(2 * math.hypot(dx, dy)) + 1
        for dab in range(dabs):
            share = dab / dabs
            cx, cy = x[start] + share * dx, y[start] + share * dy
            level = brightness[start] + share * (brightness[end] - brightness[start])
            for row in range(max(0, math.ceil(cy - reach)), min(height, int(cy + reach) + 1)):
                for column in range(max(0, math.ceil(cx - reach)), min(width, int(cx + reach) + 1)):
                    cover = min(1.0, reach - math.sqrt((column - cx) ** 2 + (row - cy) ** 2))
                    image[row, column] = max(image[row, column], cover * level)
