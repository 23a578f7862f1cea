import io

import numpy as np
import pytest
from PIL import Image

import paraph

WIDGET = "/Subtype/Widget/FT/Btn/Ff 65536/T(s)/P 3 0 R/AP<</N 5 0 R>>"
DIAGONAL = "3 w 10 10 m 90 90 l S"


def pdf(catalogue, annotation, side=100):
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {side} {side}]/Annots[4 0 R]>>",
        f"<</Type/Annot/Rect[0 0 100 100]/F 4{annotation}>>",
        f"<</Subtype/Form/BBox[0 0 100 100]/Length {len(DIAGONAL)}>>stream\n{DIAGONAL}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Size 6/Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize(
    ("catalogue", "annotation"),
    [
        ("/AcroForm<</Fields[4 0 R]>>", WIDGET),
        ("/AcroForm<</Fields[4 0 R]/NeedAppearances true>>", WIDGET),
        ("", WIDGET),
        ("", "/Subtype/Stamp/AP<</N 5 0 R>>"),
        ("", "/Subtype/Ink/C[0 0 0]/BS<</W 3>>/InkList[[10 10 90 90]]"),
    ],
)
def test_what_was_signed_into_a_form_is_drawn(catalogue, annotation):
    inked = np.mean(paraph.read(pdf(catalogue, annotation)).pixels < 128)
    assert inked == pytest.approx(3 * 80 * 2**0.5 / 100**2, rel=0.15)


def test_a_hidden_widget_is_not():
    assert paraph.read(pdf("", WIDGET).replace(b"/F 4", b"/F 2")).pixels.min() == 255


def test_a_page_with_a_point_for_each_pixel_of_a_scan_is_drawn_smaller():
    assert paraph.read(pdf("", WIDGET, side=3500)).pixels.size < 13_000_000


def test_a_scan_that_fills_an_a4_page_comes_back_pixel_for_pixel():
    stripes = np.tile(np.arange(2480) % 2 == 0, (3508, 1))
    Image.fromarray(stripes).save(stream := io.BytesIO(), "PDF", dpi=(300, 300))
    np.testing.assert_array_equal(paraph.read(stream.getvalue()).pixels, 255 * stripes)
