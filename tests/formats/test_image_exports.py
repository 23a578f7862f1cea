"""Pictures as other programs save them."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

import paraph


@pytest.fixture(scope="module")
def paper():
    grey = np.full((60, 120), 255, np.uint8)
    grey[20:24, 10:100] = grey[10:50, 40:44] = 20
    return grey


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def avif(grey):
    return saved(Image.fromarray(grey), "AVIF", quality=100)


def url_safe_base64(grey):
    return base64.urlsafe_b64encode(saved(Image.fromarray(grey), "JPEG", quality=100)).rstrip(b"=")


def tiff_with_white_as_0(grey):
    data = saved(Image.fromarray((255 - grey).astype(np.uint16) * 257), "TIFF")
    photometric = b"\x06\x01\x03\x00\x01\x00\x00\x00"
    return data.replace(photometric + b"\x01", photometric + b"\x00")


def tiff_with_a_thumbnail(grey):
    small = Image.fromarray(grey[::4, ::4])
    small.encoderinfo = {"tiffinfo": {254: 1}}
    return saved(Image.fromarray(grey), "TIFF", save_all=True, append_images=[small])


@pytest.mark.parametrize(
    "form", [avif, url_safe_base64, tiff_with_white_as_0, tiff_with_a_thumbnail]
)
def test_every_form_gives_the_same_page(paper, form):
    scan = paraph.read(form(paper))
    assert scan.page_count == 1
    np.testing.assert_allclose(scan.pixels.astype(int), paper, atol=25)
