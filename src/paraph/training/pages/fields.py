"""Composes close views of a signing field, whose handwriting is known pixel by pixel."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph._support.arrays import Floats, Singles
from paraph.scans.darkness import darkness
from paraph.scans.detection import shared_areas
from paraph.scans.lifting import WORKING_SIZE, features
from paraph.training.pages.capture import Optics, photographed
from paraph.training.pages.drawing import (
    Picture,
    Random,
    between,
    clouds,
    cover,
    ink_colour,
    inked,
    levels,
    one_of,
    paper_colour,
    turned,
)
from paraph.training.pages.printing import guilloche, on_desk, rule, ruling
from paraph.training.pages.sources import Sources

_SHAPE = (192, 352)
# Keeps the share defined where there is no ink.
_TRACE = 0.02


class Field(NamedTuple):
    """`sheet` is all but the handwriting, and `hand` is how much ink lies on each pixel."""

    sheet: Picture
    hand: Picture
    pen: Floats


def compose_field(
    sources: Sources, random: Random, shape: tuple[int, int], mark: Picture, corner: Floats
) -> Field:
    """With the `mark` at this corner, and print at the scale that suits it."""
    hand, size = np.zeros(shape, np.float32), max(mark.shape)
    box, pen = cover(hand, mark, *corner), ink_colour(random, black=0.55)
    sheet = np.ones((*shape, 3), np.float32) * paper_colour(random).astype(np.float32)
    if (kind := random.random()) < 0.07:
        return Field(sheet, hand, pen)
    if kind < 0.25:
        sheet = _real_paper(sources, random, shape, size)
    elif kind < 0.5:
        lines = ruling(
            random,
            shape,
            size * between(random, 0.06, 0.4),
            max(round(size / between(random, 130, 500)), 1),
        )
        sheet = inked(sheet, lines * between(random, 0.15, 1), ink_colour(random))
    elif kind < 0.57:
        pattern = guilloche(random, shape) * between(random, 0.08, 0.6)
        sheet = inked(sheet, pattern, ink_colour(random, black=0.2))
    if kind > 0.57 or random.random() < 0.3:
        colour = pen if random.random() < 0.25 else ink_colour(random, black=0.85)
        sheet = inked(sheet, _form(sources, random, shape, box), colour)
    if random.random() < 0.38:
        stamp, layer = (
            sources.press.stamp(random, size * between(random, 0.45, 1.6)),
            np.zeros_like(hand),
        )
        cover(layer, stamp, *(random.uniform(box[:2], box[2:]) - np.divide(stamp.shape[::-1], 2)))
        sheet = inked(sheet, layer * random.uniform(0.5, 1), ink_colour(random, black=0.2))
    if random.random() < 0.15:
        specks = clouds(random, shape, between(random, 1, 4)) - random.uniform(1.9, 2.8)
        sheet = inked(sheet, (4 * specks).clip(0, 1), ink_colour(random, black=1))
    if random.random() < 0.12:
        margins = size * np.where(random.random(4) < 0.5, random.uniform(0.02, 0.3, 4), 9)
        sheet = on_desk(random, sheet, box + margins * [-1, -1, 1, 1])
    return Field(sheet, hand, pen)


def lifting_example(sources: Sources, random: Random) -> tuple[Singles, Singles, Singles]:
    """The lifter's input, what it should give, and how much each pixel counts in that."""
    size = WORKING_SIZE * between(random, 0.55 if random.random() < 0.85 else 0.3, 1.35)
    on_screen = random.random() < 0.06
    mark = sources.writers.signature(random, size, on_screen=on_screen) * (random.random() > 0.08)
    sideways = random.random() < 0.1
    shape = _SHAPE[::-1] if sideways else _SHAPE
    # The view takes in what lies around the signature too.
    slack = np.subtract(shape, mark.shape)[::-1]
    corner = slack / 2 + random.uniform(-1, 1, 2) * (np.abs(slack) / 2 + 25)
    sheet, hand, pen = compose_field(sources, random, shape, mark, corner)
    if on_screen:
        sheet = np.ones_like(sheet)
    else:
        hand *= one_of(random, (1, between(random, 0.3, 1)))

    optics = Optics.draw(random)
    whole, bare = (optics.recorded(each) for each in (inked(sheet, hand, pen), sheet))
    hand = optics.recorded(hand) * np.float32(1 - pen @ [0.299, 0.587, 0.114])
    other = _darkness(cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY))
    if random.random() < 0.22:
        cut = random.uniform(0.15, 0.55) * max(float(hand.max()), 0.4 * (not hand.any()))
        cuts = cut * (1 + between(random, 0.03, 0.3) * clouds(random, hand.shape, 1.3)).clip(0.3)
        hand, other = ((each > cuts).astype(np.float32) for each in (hand, other))
        black = _darkness(cv2.cvtColor(whole, cv2.COLOR_RGB2GRAY)) > cuts
        colours = cv2.cvtColor(np.uint8(255) * ~black, cv2.COLOR_GRAY2RGB)
    else:
        colours = photographed(random, whole)

    turns = one_of(random, (1, 3) if sideways else (0,) * 9 + (2,))
    colours, hand, other = (
        np.ascontiguousarray(np.rot90(cv2.resize(each, shape[::-1]), turns))
        for each in (colours, hand, other)
    )
    grey: Picture = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    inputs = features(colours, darkness(grey, WORKING_SIZE))
    near = cv2.dilate((hand > 0.15 * hand.max()).astype(np.float32), np.ones((3, 3)))
    share = (hand + _TRACE) / (hand + other * (1 - hand) + _TRACE)
    weight = 0.02 + np.maximum(inputs[0] ** 2, hand / max(float(hand.max()), 0.1)).clip(0, 0.5)
    # Print that touches the handwriting is the hardest to tell, and the likeliest to be kept.
    beside = cv2.dilate(near, np.ones((21, 21))) * (1 - near)
    weights = [weight * (1 + 1.5 * beside), weight * near / 2]
    return inputs, np.stack([near, share.clip(0, 1)]), np.stack(weights)


def _darkness(grey: Picture) -> Picture:
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((23, 23)))
    return (paper - grey) / np.maximum(paper, 0.15)


def _real_paper(sources: Sources, random: Random, shape: tuple[int, int], size: float) -> Picture:
    """Part of a real page that has print on it and no signature."""
    for _ in range(20):
        is_cheque = random.random() < 0.25
        page = one_of(random, sources.cheques if is_cheque else one_of(random, sources.letters))
        sides = np.array(page.colours.shape[1::-1])
        span = np.array(shape[::-1]) * sides.max() * between(random, 0.1, 0.35) / size
        span *= min((sides / span).min(), 1)
        corner = random.random(2) * (sides - span)
        left, top, right, bottom = box = np.r_[corner, corner + span + 1].astype(int)
        part = page.colours[top:bottom, left:right]
        reach = np.multiply([-1, -1, 1, 1], 0.04 * sides.max())
        is_clear = is_cheque or not shared_areas(box + reach, page.boxes).any()
        if is_clear and part[::3, ::3].std() > 20:
            return levels(cv2.resize(part, shape[::-1]))
    return np.ones((*shape, 3), np.float32)


def _form(sources: Sources, random: Random, shape: tuple[int, int], box: Floats) -> Picture:
    """Captions, a signing line or a box, and perhaps running text, around and under a signature."""
    spare = 48  # so that tilting leaves no corner bare
    layer = np.zeros(np.add(shape, 2 * spare), np.float32)
    (left, top, right, bottom), size = box + spare, float((box[2:] - box[:2]).max())
    type_size, width = size * between(random, 0.035, 0.17), size / between(random, 90, 450)
    base = bottom - (bottom - top) * random.uniform(-0.15, 0.45)
    begin, end = left - size * random.uniform(0, 0.5), right + size * random.uniform(0.02, 0.6)
    if (kind := random.random()) < 0.8:
        rule(layer, random, complex(begin, base), complex(end, base), width)
    if kind < 0.3:
        roof = top - size * random.uniform(-0.05, 0.2)
        rule(layer, random, complex(begin, roof), complex(end, roof), width)
        step = one_of(random, (end - begin, end - begin, size * between(random, 0.1, 0.8)))
        for x in np.arange(begin, end + 1, step):
            rule(layer, random, complex(x, roof), complex(x, base), width)

    rows = [
        base + type_size * (n * 1.25 + random.uniform(-0.3, 0.3)) for n in range(random.integers(4))
    ]
    rows += [top + type_size * random.uniform(-1.6, 0.3)] * (random.random() < 0.4)
    for row in rows if random.random() < 0.8 else ():
        cover(
            layer,
            sources.press.text(random, type_size),
            left + size * random.uniform(-0.25, 0.4),
            row,
        )
    if random.random() < 0.3:
        caption = sources.press.text(random, type_size * between(random, 1, 1.8))
        cover(
            layer,
            caption,
            left - caption.shape[1] + size * random.normal(0, 0.05),
            base - len(caption),
        )
    if random.random() < 0.15:
        for row in np.arange(
            random.uniform(-1, 0.7) * len(layer), len(layer), type_size * random.uniform(1.1, 2.5)
        ):
            cover(
                layer,
                sources.press.text(random, type_size, long=True),
                -int(random.integers(60)),
                row,
            )

    if random.random() < 0.6:
        layer = turned(layer, one_of(random, (random.normal(0, 3), random.uniform(-20, 20))))
    y, x = np.subtract(layer.shape, shape) // 2
    return layer[y : y + shape[0], x : x + shape[1]]
