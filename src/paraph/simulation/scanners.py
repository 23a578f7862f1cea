"""Simulates what scanners, phones and forms do to the picture of a signature."""

import io
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from paraph.formats import images
from paraph.formats.hints import Hints
from paraph.signature import Scan
from paraph.signature.scan import WHITE

Nuisance = Callable[[Scan, np.random.Generator], Scan]


def on_ground(scan: Scan, paper: tuple[int, ...], ink: tuple[int, ...] = (0, 0, 0)) -> Scan:
    """With the paper and the ink in these colours."""
    light = np.minimum(scan.pixels / _paper(scan), 1)[..., None]
    colours = np.add(ink, light * np.subtract(paper, ink))
    return _saved(Image.fromarray(colours.round().astype(np.uint8)), scan, "BMP")


def resized(scan: Scan, factor: float) -> Scan:
    size = [round(side * factor) for side in scan.pixels.shape[::-1]]
    return _like(scan, Image.fromarray(scan.pixels).resize(size, Image.Resampling.LANCZOS))


def tilted(scan: Scan, random: np.random.Generator) -> Scan:
    image, angle = Image.fromarray(scan.pixels), random.choice([-10, 10])
    return _like(scan, image.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=_paper(scan)))


def photographed(scan: Scan, random: np.random.Generator) -> Scan:
    """Light that halves across the picture, the edge of a shadow, and a sensor's noise."""
    rows, columns = np.indices(scan.pixels.shape)
    ramp, edge = (rows * np.sin(a) + columns * np.cos(a) for a in random.uniform(0, 2 * np.pi, 2))
    light = 1 - 0.5 * (ramp - ramp.min()) / np.ptp(ramp)
    light *= 0.9 + 0.1 * np.tanh((edge - edge.mean()) / (0.02 * np.ptp(edge)))
    return _like(scan, scan.pixels * light + random.normal(0, 2, light.shape))


def speckled(scan: Scan, random: np.random.Generator) -> Scan:
    image = Image.fromarray(scan.pixels).copy()
    pen, largest = ImageDraw.Draw(image), max(image.size) / 250
    for x, y, radius in random.random((150, 3)) * (*image.size, largest):
        pen.circle((x, y), radius, fill=int(random.integers(120)))
    return _like(scan, image)


def with_margins(scan: Scan, random: np.random.Generator) -> Scan:
    margins = random.uniform(0.3, 1.2, (2, 2)) * max(scan.pixels.shape)
    return _like(scan, np.pad(scan.pixels, margins.astype(int), constant_values=_paper(scan)))


def ruled(scan: Scan, random: np.random.Generator, *, box: bool = False) -> Scan:
    """With a printed line through the lower part of the writing, or a box that it may cross."""
    margin = scan.pixels.shape[1] // 12
    image = Image.fromarray(np.pad(scan.pixels, margin, constant_values=_paper(scan))).copy()
    inked = np.nonzero(scan.pixels < 0.8 * _paper(scan))[0]
    top, bottom = margin + np.percentile(inked, [0, random.uniform(75, 100)])
    left, right, width = margin // 2, image.width - margin // 2, max(image.width // 300, 1)
    if box:
        ImageDraw.Draw(image).rectangle((left, top - margin // 2, right, bottom), None, 30, width)
    else:
        ImageDraw.Draw(image).line((left, bottom, right, bottom), 30, width)
    return _like(scan, image)


def compressed(scan: Scan, quality: int = 60) -> Scan:
    return _saved(Image.fromarray(scan.pixels), scan, "JPEG", quality=quality)


def nuisances(dpi: int) -> dict[str, Nuisance]:
    """Each by its name, for scans of this resolution."""
    return {
        "blue ink": lambda scan, _: on_ground(scan, (255, 255, 255), (40, 70, 190)),
        "grey paper": lambda scan, _: on_ground(scan, (190, 190, 190)),
        "tinted paper": lambda scan, _: on_ground(scan, (245, 225, 170)),
        "uneven light": photographed,
        "specks": speckled,
        "wide margins": with_margins,
        "signing line": ruled,
        "box": lambda scan, random: ruled(scan, random, box=True),
        "tilt of 10 degrees": tilted,
        "150 dpi": lambda scan, _: resized(scan, 150 / dpi),
        "300 or 600 dpi": lambda scan, _: resized(scan, (900 - dpi) / dpi),
        "JPEG": lambda scan, _: compressed(scan),
        "a tilted photo of a form": lambda scan, random: compressed(
            photographed(tilted(ruled(scan, random, box=True), random), random), 85
        ),
    }


def _paper(scan: Scan) -> int:
    return int(np.median(scan.pixels[::3, ::3]))


def _like(scan: Scan, pixels: Image.Image | NDArray[np.number]) -> Scan:
    return Scan(np.asarray(pixels).clip(0, WHITE).round().astype(np.uint8), source=scan.source)


def _saved(image: Image.Image, scan: Scan, kind: str, **options: int) -> Scan:
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return images.ImageFile(stream.getvalue(), scan.source, Hints())
