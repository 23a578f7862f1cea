"""Lays real signatures on forms, in fonts and layouts that the networks did not learn from.

None of training's composing is used here, so that its habits cannot flatter the figures.
"""

import io
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps
from timing import CORPORA

import paraph
from paraph.evaluation.archive import open_archive
from paraph.evaluation.coco import label_files, labelled_pages
from paraph.simulation import scanners
from paraph.training.pages.sources import LEARNED_CHEQUES
from paraph.training.pages.split import is_kept_font

PAGES = CORPORA.parent / "pages"
_PROSE = (
    "The tenant shall keep the premises in good repair, and shall not assign or sublet them "
    "without the written consent of the landlord. Rent is due on the first of each month. "
) * 3
_INKS = ((10, 10, 15), (25, 40, 130))
_STAMP_INKS = ((200, 40, 40), (50, 60, 190), (110, 50, 160), (50, 50, 50))


@cache
def _fonts() -> list[Path]:
    files = sorted(filter(is_kept_font, Path("/usr/share/fonts").rglob("*.[ot]tf")))
    return [file for file in files if not file.name.startswith(("Noto", "Kaushan"))]


def _font(random, size):
    return ImageFont.truetype(_fonts()[random.integers(len(_fonts()))], size)


def _ink(scan, random) -> Image.Image:
    """On white, in black or blue. Without a scan, a blank of a usual size."""
    colour = _INKS[random.integers(2)]
    if scan is None:
        return Image.new("RGB", (500, 250), "white")
    light = np.minimum(scan.pixels / (0.97 * np.median(scan.pixels)), 1)
    return ImageOps.colorize(Image.fromarray((255 * light).astype(np.uint8)), colour, "white")


def _signed(paper, ink, corner) -> Image.Image:
    layer = Image.new("RGB", paper.size, "white")
    layer.paste(ink, tuple(map(round, corner)))
    return ImageChops.multiply(paper, layer)


def _scan(image) -> paraph.Scan:
    stream = io.BytesIO()
    image.save(stream, "JPEG", quality=90)
    return paraph.read(stream.getvalue())


def _field(ink):
    """Paper around the ink, and the row that the writing stands on."""
    rows = np.nonzero(np.asarray(ink.convert("L")) < 200)[0]
    base = np.percentile(rows, 90) if len(rows) else 0.8 * ink.height
    return Image.new("RGB", (ink.width + 300, ink.height + 240), "white"), 100 + base


def clean(scan, random):
    ink = _ink(scan, random)
    return _scan(_signed(_field(ink)[0], ink, (150, 100)))


def caption(scan, random):
    ink = _ink(scan, random)
    paper, base = _field(ink)
    printer = ImageDraw.Draw(paper)
    printer.line((50, base, paper.width - 50, base), "black", 3)
    printer.text((80, base + 10), "Signature of the account holder", "black", _font(random, 36))
    return _scan(_signed(paper, ink, (150, 100)))


def ruled(scan, random):
    """A photo of a notebook's page, ruled or squared, whose lines bow."""
    ink = _ink(scan, random)
    paper = Image.new("RGB", (ink.width + 600, ink.height + 600), (250, 248, 240))
    printer, along = ImageDraw.Draw(paper), np.linspace(-50, max(paper.size) + 50, 40)
    sag, squared = random.uniform(-25, 25) * np.linspace(-1, 1, 40) ** 2, random.random() < 0.5
    colour = ((130, 160, 210), (110, 110, 110))[random.integers(2)]
    for offset in range(-60, max(paper.size) + 60, 60 if squared else 95):
        points = np.column_stack([along, offset + sag])
        for line in (points, points[:, ::-1])[: 1 + squared]:
            printer.line(line.ravel().tolist(), colour, 2)
    return scanners.photographed(_scan(_signed(paper, ink, (300, 300))), random)


@cache
def _cheques():
    with open_archive(PAGES / "ssbi-sources.zip") as archive:
        (labels,) = (each for each in label_files(archive) if "checks" in each)
        pages = labelled_pages(archive, labels)[LEARNED_CHEQUES:]
        return [(archive.content(page.path), page.boxes[0]) for page in pages]


def cheque(scan, random):
    data, box = _cheques()[random.integers(len(_cheques()))]
    paper, ink = Image.open(io.BytesIO(data)).convert("RGB"), _ink(scan, random)
    zoom = 2100 / paper.width  # 7 inches at 300 dpi
    paper, box = paper.resize((2100, round(paper.height * zoom))), box * zoom
    ink.thumbnail((620, 300))
    middle = (box[:2] + box[2:]) / 2
    corner = np.minimum(middle - np.divide(ink.size, 2), np.subtract(paper.size, ink.size))
    return _scan(_signed(paper, ink, corner))


def contract(scan, random):
    ink, paper = _ink(scan, random), Image.new("RGB", (2480, 3508), "white")
    printer, font = ImageDraw.Draw(paper), _font(random, 44)
    printer.text((250, 250), "Tenancy agreement", "black", _font(random, 90))
    for top in range(480, 2100, 420):
        printer.multiline_text((250, top), textwrap.fill(_PROSE, 88), "black", font, spacing=10)
    left, top = random.uniform(250, 1300), random.uniform(2350, 2700)
    base = top + _field(ink)[1] - 100
    printer.line((left - 30, base, left + 850, base), "black", 3)
    printer.multiline_text((left, base + 12), "Tenant\nDate: 12 March", "black", font)
    return _scan(_signed(paper, ink, (left, top)))


def stamp(scan, random):
    ink = _ink(scan, random)
    paper, seal = _field(ink)[0], Image.new("RGB", (420, 420), "white")
    printer, colour = ImageDraw.Draw(seal), _STAMP_INKS[random.integers(4)]
    for radius, width in ((200, 7), (180, 3)):
        printer.circle((210, 210), radius, None, colour, width)
    words = "CITY OFFICE\nAPPROVED\nNo. 4471"
    printer.multiline_text((210, 210), words, colour, _font(random, 50), "mm", align="center")
    seal = seal.rotate(random.uniform(-30, 30), Image.Resampling.BICUBIC, fillcolor="white")
    seal = Image.blend(seal, Image.new("RGB", seal.size, "white"), 0.25)
    corner = np.subtract(paper.size, 420) / 2 + random.uniform(-1, 1, 2) * (120, 40)
    return _scan(_signed(_signed(paper, seal, corner), ink, (150, 100)))


def fax(scan, random):
    """Two levels at 204 x 98 dpi, from 300."""
    grey = Image.fromarray(clean(scan, random).pixels)
    size = round(grey.width * 204 / 300), round(grey.height * 98 / 300)
    small, stream = grey.resize(size, Image.Resampling.BOX), io.BytesIO()
    small.point(lambda v: 255 * (v > 215), "1").save(stream, "TIFF", dpi=(204, 98))
    return paraph.read(stream.getvalue())


FORMS = {
    "Clean paper": clean,
    "A caption and a line": caption,
    "Ruled or squared paper": ruled,
    "A cheque": cheque,
    "A contract page": contract,
    "A stamp across it": stamp,
    "A fax": fax,
}
