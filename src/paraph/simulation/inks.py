"""Redraws handwriting as another instrument would have left it."""

from collections.abc import Callable

import numpy as np
from PIL import Image
from scipy import ndimage

from paraph._support.arrays import Singles
from paraph.scans.darkness import find_strokes
from paraph.signature.scan import WHITE, Handwriting, Scan

# Each takes the ink, where 1 is an ordinary stroke, and the width of a stroke in pixels.
_Instrument = Callable[[Singles, float, np.random.Generator], Singles]


def _ballpoint(ink: Singles, width: float, random: np.random.Generator) -> Singles:
    """The flow of paste comes and goes along the line."""
    flow = np.exp(0.25 * _noise(ink, 6 * width, random))
    return np.asarray(0.7 * ink ** random.uniform(0.8, 1.6) * flow)


def _felt_tip(ink: Singles, width: float, random: np.random.Generator) -> Singles:
    """The line is wide, and black however lightly it was drawn."""
    spread = ndimage.gaussian_filter(np.minimum(2 * ink, 1), random.uniform(0.25, 0.45) * width)
    return np.asarray(0.92 * np.clip(4 * (spread - 0.15), 0, 1))


def _pencil(ink: Singles, width: float, random: np.random.Generator) -> Singles:
    """The line is faint, and shows the paper's grain."""
    grain = np.exp(0.3 * _noise(ink, 0.25 * width, random))
    return np.asarray(random.uniform(0.25, 0.45) * ink ** random.uniform(0.6, 1) * grain)


def _photocopy(ink: Singles, width: float, random: np.random.Generator) -> Singles:
    """There are two levels, and the line thickens and thins over the sheet."""
    uneven = 0.2 * _noise(ink, 10 * width, random) + 0.15 * _noise(ink, 0.3 * width, random)
    toner = ndimage.gaussian_filter(ink, 0.2 * width) > random.uniform(0.2, 0.35) * np.exp(uneven)
    return np.asarray(toner, np.float32)


INSTRUMENTS: dict[str, _Instrument] = {
    "ballpoint": _ballpoint,
    "felt tip": _felt_tip,
    "pencil": _pencil,
    "photocopy": _photocopy,
}


def reinked(
    handwriting: Scan, random: np.random.Generator, instrument: str | None = None
) -> Handwriting:
    """Ink on white, redrawn with one of the `INSTRUMENTS`, by default a random one."""
    redraw = INSTRUMENTS[instrument or str(random.choice(list(INSTRUMENTS)))]
    dark = 1 - handwriting.pixels * np.float32(1 / WHITE)
    if strokes := find_strokes(dark):
        dark = redraw(np.minimum(dark / np.float32(strokes.depth), 1.3), strokes.width, random)
    pixels = (WHITE * (1 - dark.clip(0, 1))).round().astype(np.uint8)
    return Handwriting(pixels, source=handwriting.source)


def _noise(like: Singles, grain: float, random: np.random.Generator) -> Singles:
    """Of about unit variance, and smooth over `grain` pixels."""
    coarse = random.standard_normal([int(n / max(2 * grain, 1)) + 2 for n in like.shape], "f")
    return np.asarray(Image.fromarray(coarse).resize(like.shape[::-1], Image.Resampling.BICUBIC))
