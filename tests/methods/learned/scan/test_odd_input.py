"""Doodles, ruled lines, taps and odd sizes give a verdict or a ParaphError, and nothing else."""

import contextlib
import os
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

import paraph
from paraph.reports import drawing, sketch

CASES = int(os.environ.get("PARAPH_FUZZ_CASES", "80"))


def odd_image(random):
    size = random.choice([1, 3, 40, 150, 400, 2500], 2, p=[0.04, 0.04, 0.12, 0.4, 0.35, 0.05])
    image = Image.new("L", tuple(size), int(random.choice([0, 120, 255])))
    pen = ImageDraw.Draw(image)
    for _ in range(random.choice([1, 2, 5, 30])):
        box = np.sort(random.uniform(-0.1, 1.1, (2, 2)) * size, axis=0).ravel().tolist()
        colour, width = int(random.integers(256)), int(random.choice([1, 3, 12]))
        if (kind := random.integers(3)) == 0:
            pen.line(box, colour, width)
        else:
            (pen.rectangle, pen.ellipse)[kind - 1](box, None, colour, width)
    return paraph.Scan(np.asarray(image))


def odd_movement(random):
    count = random.choice([1, 2, 6, 9, 40, 300])
    x, y = random.normal(size=(2, count)).cumsum(axis=1) * 10.0 ** random.choice([-20, 0, 20])
    t = (random.random(count) * random.choice([0, 0.01, 0.5])).cumsum()
    down = random.random(count) < random.choice([0, 0.3, 0.9, 1])
    return paraph.Trajectory(x, y, t, pressure=random.normal(size=count), pen_down=down)


@pytest.mark.parametrize(
    ("odd", "shape_only"), [(odd_image, True), (odd_movement, True), (odd_movement, False)]
)
def test_odd_input_is_judged_explained_and_drawn(references, odd, shape_only):
    template, judged = paraph.enroll(references[:2], shape_only=shape_only), 0
    for seed in range(CASES):
        signature = odd(np.random.default_rng(seed))
        with contextlib.suppress(paraph.ParaphError):
            drawing.as_svg(sketch.panels(signature))
        with contextlib.suppress(paraph.ParaphError):
            why = template.explain(signature)
            assert not why.verdict.accepted
            assert "nan" not in page_text(why)
            own = paraph.enroll([signature], shape_only=shape_only)
            assert "nan" not in page_text(own.explain(references[0]))
            judged += 1
    assert judged > CASES / 10


def page_text(why):
    """Without the pictures, whose base64 can spell any word."""
    return re.sub(r'base64,[^"]*', "", paraph.explanation_page(why, "odd"))
