"""Takes from a picture all that is not handwriting: print, lines, stamps, patterns and the desk."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageOps
from scipy.special import expit

from paraph._support.arrays import Mask, Pixels, Singles
from paraph.scans import networks
from paraph.scans.colours import filtered
from paraph.scans.darkness import darkness, is_light_on_dark
from paraph.scans.lines import PLAIN, doubtful_lines
from paraph.scans.morphology import closed, dilated

# The network sees a signature at about this length in pixels.
WORKING_SIZE = 352
MULTIPLE = 16
_FAINTEST_DEPTH, _DARKEST_PAPER = 0.1, 40
# A doubtful stroke is kept or dropped, and not left faint. Clean ink stays as dark as it is.
_LIKELY_PRINT, _LIKELY_HAND, _WHOLE_SHARE = 0.5, 0.7, 0.7
_PLAINLY_PRINT = 0.08
# Print so near the strokes, as a share of the signature's length, is worth filtering by colour.
_NEAR = 0.1
# The pen's colour is read this far from print, if so much of its ink lies there.
_APART, _ENOUGH_APART = 0.12, 0.05
# Print under this level in every colour hides a stroke, for up to this share of its length.
_OPAQUE, _WIDEST_GAP = 50, 0.012
# In the network's first input.
_INKED = 0.45


class Layers(NamedTuple):
    """Each pixel's darkness, the part of it that is by hand, and the chance that a pen passed."""

    dark: Singles
    by_hand: Singles
    chance: Singles
    # Its darkness before any colour was filtered out.
    unfiltered: Singles

    @property
    def printed(self) -> Mask:
        return self.chance < _PLAINLY_PRINT


def features(colours: Pixels, dark: Singles) -> Singles:
    """The network's input: darkness against the deepest ink, brightness, and two of hue."""
    depth = max(float(np.percentile(dark[::2, ::2], 99.7)), _FAINTEST_DEPTH)
    paper = np.maximum(np.median(colours[::8, ::8], axis=(0, 1)), _DARKEST_PAPER)
    red, green, blue = (colours[..., n] / np.float32(paper[n]) for n in range(3))
    inked = np.sqrt((dark / np.float32(depth)).clip(0, 1.5))
    return np.stack([inked, (red + green + blue) / 3 - 1, 2 * (red - green), 2 * (blue - green)])


def lift(picture: Image.Image, size: float) -> Layers:
    """The writing is about `size` pixels long."""
    if is_light_on_dark(np.asarray(picture.convert("L"))):
        picture = ImageOps.invert(picture)
    layers = _separated(picture, size)
    if picture.mode == "RGB" and (depth := float(layers.by_hand.max())) > 0:
        pen = (layers.by_hand > depth / 4) & (layers.by_hand > 0.95 * layers.dark)
        printed = (layers.dark - layers.by_hand > depth / 4) & layers.printed
        reach = round(_NEAR * size) | 1
        # Among print, some of it may have been taken for the pen, and would give it a false colour.
        apart = pen & ~dilated(printed, round(_APART * size) | 1)
        printed &= dilated(pen, reach)
        pen = apart if apart.sum() > _ENOUGH_APART * pen.sum() else pen
        if (grey := filtered(np.asarray(picture), pen, printed)) is not None:
            seen = _separated(Image.fromarray(grey), size)._replace(unfiltered=layers.dark)
            brightest = reduce(ImageChops.lighter, picture.split())
            return _bridged(seen, np.asarray(brightest) < _OPAQUE, size)
    return layers


def _bridged(layers: Layers, opaque: Mask, size: float) -> Layers:
    """Black print hides a stroke in every colour, so the gap that it leaves is closed."""
    filled = closed(layers.by_hand, round(_WIDEST_GAP * size) | 1)
    hidden = dilated(opaque & (layers.dark < filled / 2), 3) & (filled > layers.dark)
    dark, by_hand = (np.where(hidden, filled, each) for each in layers[:2])
    return Layers(dark, by_hand, np.where(hidden, np.float32(1), layers.chance), layers.unfiltered)


def _separated(picture: Image.Image, size: float) -> Layers:
    dark = darkness(np.asarray(picture.convert("L")), size)
    width, height = (max(round(side * WORKING_SIZE / size), 1) for side in picture.size)
    colours = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR).convert("RGB"))
    planes = features(colours, _resized(dark, width, height))
    logit, share = networks.run("lifter", planes, MULTIPLE, 0)[:, :height, :width]
    if (lines := doubtful_lines(logit, planes[0] > _INKED)) is None:
        chance = share = (logit > PLAIN).astype(np.float32)
    else:
        chance, share = expit(logit) * ~lines, expit(share)
    kept = ((chance - _LIKELY_PRINT) / (_LIKELY_HAND - _LIKELY_PRINT)).clip(0, 1)
    by_hand = dark * _resized(kept * (share / _WHOLE_SHARE).clip(0, 1), *picture.size)
    return Layers(dark, by_hand, _resized(chance, *picture.size), dark)


def _resized(plane: Singles, width: int, height: int) -> Singles:
    return np.asarray(Image.fromarray(plane).resize((width, height), Image.Resampling.BILINEAR))
