"""Write a synthetic specimen card, a signed contract of two pages, and an unsigned page.

Usage: python examples/synthetic_documents.py FOLDER
"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw

import paraph

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
ann, other = paraph.SyntheticSigner(seed=1), paraph.SyntheticSigner(seed=2)

card = Image.new("L", (1300, 1700), "white")
printer = ImageDraw.Draw(card)
printer.text((80, 50), "Synthetic specimen card", font_size=56)
for number in range(3):
    top = 180 + 490 * number
    paraph.convert(ann.genuine(number), folder / "specimen-card.png")
    with Image.open(folder / "specimen-card.png") as ink:
        ink.thumbnail((700, 370))
        card.paste(ink, (300, top + 60))
    printer.rectangle((80, top, 1220, top + 450), width=3)
    printer.text((100, top + 12), f"Specimen {number + 1}", font_size=34)
card.save(folder / "specimen-card.png")

unsigned, signed = (
    next(paraph.synthetic_page(signatures).pages()).image
    for signatures in ([], [other.genuine(0), ann.genuine(5)])
)
unsigned.save(folder / "unsigned.png")
unsigned.save(folder / "contract.pdf", save_all=True, append_images=[signed], resolution=200)
