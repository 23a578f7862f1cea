"""Draws a pen signature as a grey image."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.compiling import kernel
from paraph.signature import Trajectory

_Floats = NDArray[np.float64]

SIDE = 256
_WHITE = 255
_PEN_RADIUS = 1.5


def render(signature: Trajectory, *, pressure: bool = True) -> NDArray[np.uint8]:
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
    if pressure and signature.pressure is not None and signature.has_pressure:
        brightness = np.maximum(signature.pressure, 0) / np.abs(signature.pressure[down]).max()
    middle = (SIDE - 1) / 2
    return (_WHITE * _draw(x + middle, y + middle, brightness, down)).round().astype(np.uint8)


@kernel
def _draw(x: _Floats, y: _Floats, brightness: _Floats, down: NDArray[np.bool_]) -> _Floats:
    image = np.zeros((SIDE, SIDE))
    reach = _PEN_RADIUS + 0.5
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
            for row in range(max(0, math.ceil(cy - reach)), min(SIDE, int(cy + reach) + 1)):
                for column in range(max(0, math.ceil(cx - reach)), min(SIDE, int(cx + reach) + 1)):
                    cover = min(1.0, reach - math.sqrt((column - cx) ** 2 + (row - cy) ** 2))
                    image[row, column] = max(image[row, column], cover * level)
    return image
