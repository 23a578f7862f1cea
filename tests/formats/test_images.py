import base64
import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image

import paraph
from paraph.ink.rendering import on_paper


@pytest.fixture(scope="module")
def grey(references):
    return Image.fromarray(on_paper(references[0], 300).pixels)


def saved(image, kind, **options):
    pillow_heif.register_heif_opener()
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def on_clear(grey, level):
    return Image.merge(
        "LA", [Image.new("L", grey.size, level), grey.point(lambda v: 255 - v)]
    ).convert("RGBA")


def turned(grey):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(grey.rotate(90, expand=True), "JPEG", exif=exif, quality=95)


FILES = {
    "transparent": lambda grey: saved(on_clear(grey, 0), "PNG"),
    "palette": lambda grey: saved(grey.convert("RGB").quantize(64), "PNG"),
    "transparent palette": lambda grey: saved(on_clear(grey, 0).quantize(64), "PNG"),
    "16-bit": lambda grey: saved(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), "PNG"),
    "turned JPEG": turned,
    "CMYK": lambda grey: saved(grey.convert("CMYK"), "JPEG", quality=95),
    "TIFF": lambda grey: saved(grey, "TIFF", compression="tiff_lzw"),
    "BMP": lambda grey: saved(grey.convert("RGB"), "BMP"),
    "WebP": lambda grey: saved(grey, "WEBP", quality=95),
    "HEIC": lambda grey: saved(grey.convert("RGB"), "HEIF", quality=95),
    "bare base64": lambda grey: base64.encodebytes(saved(grey, "PNG")),
    "data URL": lambda grey: b"data:image/png;base64," + base64.b64encode(saved(grey, "PNG")),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_pixels(grey, kind):
    assert np.abs(paraph.read(FILES[kind](grey)).pixels - np.asarray(grey, float)).mean() < 1


def test_white_ink_on_a_clear_canvas_shows(grey):
    np.testing.assert_allclose(
        paraph.read(saved(on_clear(grey, 255), "PNG")).pixels, ~np.asarray(grey), atol=1
    )


@pytest.mark.parametrize(("kind", "options"), [("PDF", {"resolution": 300}), ("TIFF", {})])
def test_the_pixels_of_a_document_of_two_pages_need_a_page(grey, kind, options):
    data = saved(
        Image.new("L", grey.size, 255), kind, save_all=True, append_images=[grey.copy()], **options
    )
    assert paraph.read(data, page=2).pixels.mean() == pytest.approx(np.mean(grey), abs=1)
    assert paraph.read(data, page=1).pixels.min() > 250
    for page, cause in ((None, "`page`"), (3, "no page 3")):
        with pytest.raises(paraph.FileError, match=cause):
            _ = paraph.read(data, page=page).pixels


def test_a_crop_is_in_pixels_or_fractions_of_the_upright_image(grey):
    whole = paraph.read(turned(grey)).pixels
    np.testing.assert_array_equal(
        paraph.read(turned(grey), crop=(10, 20, 200, 90)).pixels, whole[20:90, 10:200]
    )
    assert paraph.read(turned(grey), crop=(0.5, 0, 1, 1)).pixels.shape[1] == round(grey.width / 2)
    for crop in ((0, 0, 9999, 10), (5, 5, 5, 9), (1, 2), "abcd"):
        with pytest.raises(paraph.ArgumentError, match="crop must"):
            paraph.read(turned(grey), crop=crop)


@pytest.mark.parametrize("side", [9000, 20000])
def test_too_many_pixels_are_refused_before_decoding(side):
    heading = saved(Image.new("1", (side, side)), "PNG")[:200]
    with pytest.raises(paraph.ParaphError, match="limit of 64,000,000"):
        paraph.read(heading)


@pytest.mark.parametrize("kind", ["palette", "turned JPEG", "TIFF", "BMP", "WebP", "HEIC"])
def test_a_file_that_is_cut_short_is_refused(grey, kind):
    data = FILES[kind](grey)
    with pytest.raises(paraph.FileError, match="truncated"):
        paraph.read(data[: len(data) // 2])


def test_an_array_is_cropped_as_a_file_is():
    pixels = np.arange(50 * 80, dtype=np.uint8).reshape(50, 80)
    for crop in ((8, 5, 40, 25), (0.1, 0.1, 0.5, 0.5)):
        assert np.array_equal(paraph.read(pixels, crop=crop).pixels, pixels[5:25, 8:40])
    with pytest.raises(paraph.FileError, match="no page 2"):
        paraph.read(pixels, page=2)


def test_an_empty_canvas_has_no_signature():
    with pytest.raises(paraph.NoSignatureError):
        paraph.read(b"data:,")
