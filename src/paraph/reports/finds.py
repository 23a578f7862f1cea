"""What was found in a document, as pictures."""

from collections.abc import Iterator, Sequence

from PIL import ImageDraw

from paraph.scans.finding import Found
from paraph.signature.scan import Scan, png

_COLOUR = (214, 39, 40)


def boxed_pages(scan: Scan, found: Sequence[Found]) -> Iterator[tuple[int, bytes]]:
    """The number and the PNG of each signed page, with its signatures boxed and numbered."""
    for page in scan.pages() if found else ():
        if own := [each for each in found if each.page == page.number]:
            image = page.image.convert("RGB")
            pen, width = ImageDraw.Draw(image), max(max(image.size) // 500, 2)
            for number, each in enumerate(own, 1):
                left, top, right, bottom = page.from_file(each.box).tolist()
                pen.rectangle((left, top, right, bottom), None, _COLOUR, width)
                label = (left, max(top - 9 * width, 0))
                pen.text(label, f"{number}: {each.confidence:.2f}", _COLOUR, font_size=7 * width)
            yield page.number, png(image)
