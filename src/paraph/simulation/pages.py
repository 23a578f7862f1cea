"""A synthetic contract, to try finding and verifying on."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from paraph.errors import ArgumentError
from paraph.ink.rendering import on_paper
from paraph.signature import Scan, Trajectory

# A4 at 200 dpi.
_WIDTH, _HEIGHT, _MARGIN, _TYPE = 1654, 2339, 170, 30
_SIGNATURE_LENGTH, _TALLEST, _PEN, _INK = 430, 280, 3.5, (25, 45, 140)
_PARTIES = ("the supplier", "the customer")
_CLAUSES = (
    "This page is synthetic. It was made by a program to show how signatures are found on a "
    "document, and it binds nobody. Its signatures belong to no real person.",
    "The supplier agrees to deliver the goods that are listed in the order, in good condition and "
    "within thirty days. The customer agrees to pay for them within thirty days of their delivery.",
    "Either party may end this agreement by giving the other one month's notice in writing. Orders "
    "that were placed before that notice remain in force until they are delivered and paid for.",
    "This is the whole agreement between the parties. It can be changed only by a further page "
    "that both of them have signed.",
)


def synthetic_page(signatures: Sequence[Trajectory | None] = ()) -> Scan:
    """Make a synthetic printed contract with two lines to sign on.

    Parameters
    ----------
    signatures
        Up to two, which are drawn on the lines in blue ink. None leaves a line empty.

    Returns
    -------
    Scan
        The page.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> paraph.synthetic_page([signer.genuine(0)]).page_count
    1
    """
    if len(signatures) > len(_PARTIES):
        raise ArgumentError(f"the page has room for {len(_PARTIES)} signatures")
    page = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    printer, row = ImageDraw.Draw(page), 380
    printer.text((_MARGIN, 220), "Synthetic supply agreement", "black", font_size=2 * _TYPE)
    for number, clause in enumerate(_CLAUSES, 1):
        lines = textwrap.wrap(f"{number}. {clause}", 92)
        printer.multiline_text(
            (_MARGIN, row), "\n".join(lines), "black", spacing=16, font_size=_TYPE
        )
        row += 46 * len(lines) + 50

    row += 380
    for number, party in enumerate(_PARTIES):
        left = _MARGIN + number * 740
        printer.line((left, row, left + 570, row), "black", 2)
        printer.text((left, row + 14), f"Signed for {party}", "black", font_size=_TYPE)
        if number < len(signatures) and (signature := signatures[number]) is not None:
            ink = Image.fromarray(on_paper(signature, _SIGNATURE_LENGTH, _PEN).pixels)
            ink.thumbnail((ink.width, _TALLEST))
            layer = Image.new("RGB", page.size, "white")
            layer.paste(ImageOps.colorize(ink, _INK, "white"), (left + 40, row + 50 - ink.height))
            page.paste(ImageChops.multiply(page, layer))
    return Scan(np.asarray(page))
