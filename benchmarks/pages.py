"""Finding and verifying on whole pages, on one core."""

import io
import tempfile
from pathlib import Path

import numpy as np
from commands import command
from paperwork import PAGES, contract
from samples import scans
from timing import heading, race

import paraph
from paraph.evaluation.archive import open_archive


def saved(image, kind: str, pages: int = 1, **options) -> bytes:
    more = {"save_all": True, "append_images": [image.copy()] * (pages - 1)} if pages > 1 else {}
    image.save(stream := io.BytesIO(), kind, dpi=(300, 300), **more, **options)
    return stream.getvalue()


def main() -> None:
    query, *references = scans(300)
    template = paraph.enroll(references)
    colour = next(contract(query, np.random.default_rng(0)).pages()).image
    with open_archive(PAGES / "tobacco800-part.zip") as archive:
        letters = (archive.content(path) for path in archive.paths if path.endswith(".tif"))
        large = (data for data in letters if paraph.read(data).pixels.shape[1] > 2400)
        letter = next(data for data in large if len(paraph.find(data)) == 1)
    files = {
        "A real letter, two-level TIFF": letter,
        "A contract, grey JPEG": saved(colour.convert("L"), "JPEG"),
        "The same in colour": saved(colour, "JPEG"),
        "The same as a PDF": saved(colour, "PDF"),
    }
    heading("One page at 300 dpi, ms")
    print(f"{'':<32}{'read':>8}{'then find':>11}{'read and verify':>17}")
    for label, data in files.items():
        scan = paraph.read(data)
        found = race({"find": lambda scan=scan: paraph.find(scan)}, 5)
        jobs = {
            "read": lambda data=data: paraph.read(data),
            "verify": lambda data=data: template.verify(paraph.read(data)),
        }
        times = race(jobs, 5)
        cells = zip((times["read"], found["find"], times["verify"]), (8, 11, 17), strict=True)
        print(f"{label:<32}" + "".join(f"{1e3 * time:{width}.0f}" for time, width in cells))

    heading("paraph find, whole process")
    with tempfile.TemporaryDirectory() as folder:
        for pages in (1, 10, 100):
            (file := Path(folder) / "pages.pdf").write_bytes(saved(colour, "PDF", pages))
            command(f"A PDF of {pages} signed pages", "find", file, rounds=1)
