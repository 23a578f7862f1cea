"""Print of many kinds must neither fail a genuine signature nor speak for a stranger."""

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

import paraph
from paraph.ink.rendering import on_paper
from paraph.scans import tracing_of
from paraph.scans.darkness import darkness
from paraph.scans.morphology import closed, dilated

SIZE = (900, 560)


def caption(pen):
    pen.line((60, 370, 840, 370), "black", 3)
    pen.text((90, 378), "Holder of the account to sign above", "black", font_size=40)


def box(pen):
    pen.rectangle((70, 90, 830, 420), None, "black", 3)
    pen.text((80, 96), "Signature", "black", font_size=30)


def ruled(pen):
    along = np.linspace(0, SIZE[0], 30)
    for row in range(-20, SIZE[1], 70):
        pen.line([(x, row + (x - 300) ** 2 / 16000) for x in along], (110, 130, 170), 2)


def squared(pen):
    ruled(pen)
    for column in range(0, SIZE[0], 70):
        pen.line((column, 0, column + 15, SIZE[1]), (110, 130, 170), 2)


def stamp(pen):
    for radius in (150, 130):
        pen.circle((560, 280), radius, None, (215, 70, 70), 5)
    pen.multiline_text((560, 280), "PAID\nIN FULL", (215, 70, 70), anchor="mm", font_size=52)


def desk(pen):
    random = np.random.default_rng(0)
    for column in range(800, SIZE[0], 3):
        pen.line(
            (column, 0, column + 20, SIZE[1]), tuple(random.integers(40, 90) * np.r_[2, 1, 1]), 4
        )


def printed(form, signature=None):
    paper = Image.new("RGB", SIZE, (245, 242, 230))
    form(ImageDraw.Draw(paper))
    layer = Image.new("RGB", SIZE, "white")
    if signature is not None:
        ink = Image.fromarray(on_paper(signature, 520, 3.5).pixels)
        layer.paste(ink, (150, 420 - ink.height))
    return paraph.Scan(np.asarray(ImageChops.multiply(paper, layer)))


FORMS = pytest.mark.parametrize("form", [caption, box, ruled, squared, stamp, desk])


@FORMS
def test_a_genuine_signature_passes_on_a_form(template, signer, form):
    assert template.verify(printed(form, signer.genuine(5))).accepted


@FORMS
def test_a_shared_form_speaks_for_nobody(signer, references, form):
    template = paraph.enroll([printed(form, each) for each in references])
    queries = (signer.genuine(5), signer.forgery(0), paraph.SyntheticSigner(9).genuine(0))
    assert [template.verify(printed(form, q)).accepted for q in queries] == [True, False, False]
    with pytest.raises(paraph.NoSignatureError):
        template.verify(printed(form))


@pytest.mark.parametrize("form", [caption, ruled, stamp])
def test_the_lifted_ink_is_the_ink_that_was_drawn(signer, form):
    drawn, lifted = (
        tracing_of(printed(each, signer.genuine(5))).places for each in (lambda _: None, form)
    )
    shift = min(
        (complex(x, y) for x in range(-9, 10) for y in range(-9, 10)),
        key=lambda s: distances(lifted[::9] + s, drawn).mean(),
    )
    for a, b in ((lifted + shift, drawn), (drawn, lifted + shift)):
        assert (distances(a, b) < 4).mean() > 0.95


def test_coloured_strokes_stay_whole_where_they_cross_a_black_line(signer):
    (found,) = paraph.find(paraph.synthetic_page([signer.genuine(5)]))
    drawn = on_paper(signer.genuine(5), 430, 3.5)
    pieces = [ndimage.label(s.pixels < 170, np.ones((3, 3)))[1] for s in (found.signature, drawn)]
    assert pieces[0] <= pieces[1]


def test_underlines_and_flourishes_on_clean_paper_are_ink(real_corpus):
    def kept(scan):
        whole, lifted = darkness(scan.pixels), 1 - paraph.find(scan)[0].signature.pixels / 255
        return lifted[lifted > 0.15].sum() / whole[whole > 0.15].sum()

    writers = real_corpus("cedar-writers-1-30").writers
    shares = [kept(each) for number in (5, 7, 19, 26) for each in writers[number].genuine[::2]]
    assert np.percentile(shares, 10) > 0.97


def distances(places, others):
    return KDTree(others[:, None].view(float)).query(places[:, None].view(float))[0]


def test_straight_strokes_by_a_mouse_are_ink():
    sheet = Image.new("L", (420, 400), 255)
    pen, rows = ImageDraw.Draw(sheet), np.arange(70, 330)
    pen.line((130, 30, 130, 370), 0, 6)
    pen.line((130, 210, 330, 210), 0, 6)
    pen.line([(130 + 55 * np.sin(row / 24), row) for row in rows], 0, 6, "curve")
    (found,) = paraph.find(np.asarray(sheet))
    kept, whole = ((each < 128).sum() for each in (found.signature.pixels, np.asarray(sheet)))
    assert kept > 0.95 * whole


@pytest.mark.parametrize("side", [1, 3, 5, 21, 99])
@pytest.mark.parametrize("kind", [np.uint8, np.float32])
def test_dilation_and_closing_equal_scipys(side, kind):
    plane = np.random.default_rng(side).uniform(0, 255, (37, 50)).astype(kind)
    for each in (plane, plane > 250):
        expected = ndimage.maximum_filter(each, side, mode="nearest")
        np.testing.assert_array_equal(dilated(each, side), expected)
    np.testing.assert_array_equal(
        closed(plane, side), ndimage.grey_closing(plane, side, mode="nearest")
    )
