"""What is on paper besides handwriting: text, stamps, ruling, patterns and the desk."""

import math
import re
import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.errors import FileError
from paraph.training.pages.drawing import (
    Picture,
    Random,
    between,
    clouds,
    cover,
    ink_colour,
    inked,
    levels,
    of_length,
    one_of,
    polyline,
    scaled,
    trimmed,
    turned,
)

_FONT_SIZE = 40
_LETTERS = "eeeeeetttttaaaaooooiiiinnnnsssshhhrrrddllccuummwfgypbvkjxqz"
_CAPTIONS = (
    *("Signature", "Sincerely,", "Yours truly,", "Authorised signature", "Sign here", "X", "Date:"),
    *("Name", "By:", "Very truly yours,", "Signed:", "Pay to the order of", "Witness", "Director"),
)
# The letters of other scripts, by a word in the names of the fonts that have them.
_SCRIPTS = {
    "Arabic": (0x627, 0x63A), "Bengali": (0x995, 0x9A8), "Devanagari": (0x915, 0x939),
    "Georgian": (0x10D0, 0x10F0), "Armenian": (0x561, 0x586), "Ethiopic": (0x1200, 0x1248),
    "Hebrew": (0x5D0, 0x5EA), "Thai": (0xE01, 0xE2E), "wqy": (0x4E00, 0x8000),
    "DejaVu": (0x410, 0x44F),
}  # fmt: skip
_SCRIPT_FONTS = re.compile("Dancing|Kaushan|Lobster|Leckerli|Z003|Ecolier")
_UNREADABLE_FONTS = re.compile("Noto(?!Sans-|Serif-)|D050000L|Symbol|Math")


class Press:
    """Keeps lines of made-up text and stamps as bytes, as setting type is slow."""

    def __init__(self, fonts: Sequence[Path], random: Random, lines: int = 3000) -> None:
        script = [file for file in fonts if _SCRIPT_FONTS.search(file.name)]
        latin = [f for f in fonts if f not in script and not _UNREADABLE_FONTS.search(f.name)]
        foreign = [(f, span) for f in fonts for word, span in _SCRIPTS.items() if word in f.name]
        if not latin:
            raise FileError("no fonts were found; give a folder of .ttf or .otf files")

        def line(words: int) -> Picture:
            if foreign and random.random() < 0.15:
                font, (first, last) = one_of(random, foreign)
                alphabet = "".join(map(chr, random.integers(first, last, 40)))
                return _set(font, _words(random, words, alphabet))
            fancy = script and random.random() < 0.02
            return _set(one_of(random, script if fancy else latin), _words(random, words))

        self.long = [line(16) for _ in range(lines // 6 + 1)]
        self.short = [line(int(random.integers(1, 5))) for _ in range(lines // 2 + 1)]
        for _ in range(lines // 6):
            caption = one_of(random, _CAPTIONS)
            caption = caption.upper() if random.random() < 0.3 else caption
            self.short.append(_set(one_of(random, latin), caption))
        self.logos = [
            _set(
                one_of(random, script or latin), _words(random, int(random.integers(1, 4))).title()
            )
            for _ in range(lines // 6 + 1)
        ]
        self.stamps = [self._stamp(random) for _ in range(lines // 5 + 1)]

    def text(self, random: Random, size: float, *, long: bool = False) -> Picture:
        """A line in type of this size in pixels."""
        return levels(scaled(one_of(random, self.long if long else self.short), size / _FONT_SIZE))

    def logo(self, random: Random, length: float) -> Picture:
        mark = trimmed(one_of(random, self.logos))
        if random.random() < 0.4:
            mark = cv2.dilate(np.pad(mark, 3), np.ones((2, int(random.integers(2, 4)))))
        return levels(of_length(turned(mark, one_of(random, (0, 0, 0, 8))), length))

    def stamp(self, random: Random, length: float) -> Picture:
        """Turned, and perhaps unevenly inked."""
        mark = levels(of_length(turned(one_of(random, self.stamps), random.normal(0, 15)), length))
        patchy = 0.95 + one_of(random, (0, random.uniform(0, 0.3))) * clouds(
            random, mark.shape, between(random, 2, 40)
        )
        return mark * patchy.clip(0, 1)

    def _stamp(self, random: Random) -> Picture:
        side, width = 300, int(random.integers(1, 8))
        if random.random() < 0.4:
            mark = np.zeros((int(random.integers(90, 200)), side), np.uint8)
            cv2.rectangle(mark, (6, 6), (side - 7, len(mark) - 7), 255, width)
            self._fill(mark, random, 20, len(mark) - 20, side - 40)
            return mark
        mark, inner = np.zeros((side, side), np.uint8), int(random.integers(85, 115))
        # Unrolled, a round stamp has a row for each angle and a column for each radius.
        unrolled, band = np.zeros((720, side // 2), np.uint8), 138 - inner
        words = one_of(random, self.long)[:, : int(random.integers(500, 1200))]
        unrolled[:, inner:138] = cv2.resize(np.rot90(words, -1), (band, 720))
        flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
        if random.random() < 0.75:
            cover(mark, cv2.warpPolar(unrolled, (side, side), (150, 150), 150, flags), 0, 0)
        for radius in (144, int(random.integers(122, 138)), inner - 3):
            if radius == 144 or random.random() < 0.6:
                cv2.circle(mark, (150, 150), radius, 255, one_of(random, (2, width)), cv2.LINE_AA)
        if random.random() < 0.35:
            corners = one_of(random, (5, 5, 8, 30))
            star = np.exp(1j * np.pi * np.arange(2 * corners) / corners) * random.uniform(30, 85)
            star[1::2] *= 0.4 if corners == 5 else 0.85
            cv2.fillPoly(mark, [np.c_[150 + star.imag, 150 - star.real].astype(np.int32)], 255)
        else:
            reach = int(random.integers(40, 80))
            self._fill(mark, random, 150 - reach, 150 + reach, int(random.integers(130, 200)))
        return scaled(mark, 1, one_of(random, (1, 1, 1, 0.65)))

    def _fill(self, mark: Picture, random: Random, top: int, bottom: int, width: int) -> None:
        height = (bottom - top) / random.integers(1, 4)
        for row in np.arange(top, bottom - 1, height):
            words = trimmed(one_of(random, self.short))
            words = scaled(words, min(width / words.shape[1], 0.85 * height / len(words)))
            cover(mark, words, (mark.shape[1] - words.shape[1]) / 2, row)


def rule(layer: Picture, random: Random, start: complex, end: complex, width: float) -> None:
    """A straight line on a layer of levels: solid, dotted or dashed."""
    thickness, level = max(round(width), 1), min(width, 1)
    step = one_of(random, (0, 0, 0, 0, 3, 4, 7)) * max(width, 1)
    count = int(abs(end - start) / step) + 1 if step else 1
    marks = start + (end - start) / count * (np.arange(count)[:, None] + [0, 0.3 if step else 1])
    points = np.stack([marks.real, marks.imag], axis=-1).round().astype(np.int32)
    cv2.polylines(layer, list(points), False, level, thickness)


def ruling(random: Random, shape: tuple[int, ...], spacing: float, width: int) -> Picture:
    """Ruled or squared paper, perhaps tilted, bowed and in perspective."""
    layer, reach = np.zeros(shape[:2], np.uint8), max(shape[:2])
    along, flat = np.linspace(-1, 1, 25), random.random() < 0.35
    bow, lean, tilt = (0, 0, 0) if flat else random.normal(0, [0.05, 0.1, 0.08])
    for turn in one_of(random, ((1,), (1,), (1, 1j), (1, 1j), (1j,))):
        for offset in np.arange(random.random() * spacing - reach, reach, spacing) / reach:
            across = offset * (1 + lean * along + 3 * bow * along**2) + bow * along**2
            line = (along + 1j * across) * turn * np.exp(1j * tilt) * reach
            polyline(layer, np.c_[line.real + shape[1] / 2, line.imag + shape[0] / 2], width)
    return levels(layer)


def guilloche(random: Random, shape: tuple[int, ...]) -> Picture:
    """The fine waves, rosettes or hatching of security paper."""
    layer, reach = np.zeros(shape[:2], np.uint8), max(shape[:2])
    along, gap = np.linspace(-1, 1, 120), between(random, 3.5, 16) / reach
    pace, height, drift = between(random, 1, 40), between(random, 0.01, 0.15), random.normal(0, 8)
    is_round, middle = random.random() < 0.3, complex(*random.random(2) * shape[1::-1])
    for turn in np.exp(1j * random.uniform(0, math.pi, random.integers(1, 3))):
        for offset in np.arange(-0.8, 0.8, gap):
            across = offset + height * np.sin(pace * along + drift * offset)
            line = across * np.exp(1j * math.pi * along) if is_round else along + 1j * across
            line = line * turn * reach + middle
            polyline(layer, np.c_[line.real, line.imag])
    return levels(layer)


def on_desk(random: Random, sheet: Picture, box: Sequence[float]) -> Picture:
    """With all beyond a slightly skewed box replaced by wood, cloth or a scanner's lid."""
    left, top, right, bottom = box
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    inside = np.zeros(sheet.shape[:2], np.uint8)
    cv2.fillPoly(
        inside, [(corners + random.normal(0, 4, (4, 2))).astype(np.int32)], 255, cv2.LINE_AA
    )
    blobs = random.permutation([between(random, 1.5, 12), between(random, 2, 120)])
    grain = (1 + between(random, 0.02, 0.45) * clouds(random, sheet.shape, *blobs)).clip(0)
    wood = np.array([0.6, 0.42, 0.25]) * between(random, 0.3, 1.5)
    colour = one_of(random, (wood, np.full(3, random.random()), random.random(3), np.zeros(3)))
    desk, share = grain[..., None] * colour.astype(np.float32), levels(inside)[..., None]
    sheet = (desk + share * (sheet - desk)).clip(0, 1)
    if random.random() < 0.4:  # the edge's shadow
        edge = cv2.morphologyEx(inside, cv2.MORPH_GRADIENT, np.ones((2, 2)))
        sheet = inked(sheet, levels(edge), ink_colour(random, black=1))
    return sheet


def _words(random: Random, count: int, alphabet: str = _LETTERS) -> str:
    if random.random() < 0.12:
        alphabet = string.digits * 2 + "/-.$()"
    words = ("".join(random.choice(list(alphabet), n)) for n in random.integers(2, 10, count))
    text = " ".join(word + one_of(random, ("",) * 9 + (",", ".")) for word in words)
    return str(one_of(random, (text, text.capitalize(), text.title(), text.upper())))


def _set(file: Path, text: str) -> Picture:
    font = _font(file)
    line = Image.new("L", (int(font.getlength(text)) + 16, int(1.4 * _FONT_SIZE)))
    ImageDraw.Draw(line).text((8, _FONT_SIZE), text, 255, font, anchor="ls")
    return np.asarray(line)


@cache
def _font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, _FONT_SIZE)
