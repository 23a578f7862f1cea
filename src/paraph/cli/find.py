"""`paraph find`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import paraph
from paraph.cli.options import AsJson
from paraph.cli.output import say, say_json, say_table
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets
from paraph.errors import file_errors

if TYPE_CHECKING:
    from paraph.signature import Scan


@reads_signatures
def find(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Pictures or PDFs.")],
    hints: Hints,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="For cut-outs, and pages with boxes."
        ),
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="FRACTION", help="Lower finds more.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the signatures in documents."""
    from paraph.signature import Scan, all_of

    options = {} if min_confidence is None else {"min_confidence": min_confidence}
    listed: list[dict[str, Any]] = []
    for file, stem in zip(files, _stems(files), strict=True):
        (scan,) = all_of(Scan, [paraph.read(file, **hints)], "finding")
        found = paraph.find(scan, **options)
        rows = [
            {"file": file, "page": f.page, "box": f.box, "confidence": f.confidence} for f in found
        ]
        if output is not None:
            for row, image in zip(rows, _write(scan, found, output, stem, files), strict=True):
                row["image"] = str(image)
        listed += rows

    if as_json:
        say_json(listed)
    elif listed:
        cells = [
            (
                each["file"],
                str(each["page"]),
                ",".join(map(str, each["box"])),
                f"{each['confidence']:.2f}",
            )
            for each in listed
        ]
        say_table([("File", "Page", "Box (left,top,right,bottom)", "Confidence"), *cells])
    else:
        say("No signature was found.")


def _stems(files: list[str]) -> list[str]:
    """Files of one name in several folders must not write over each other's results."""
    stems = [Path(file).stem for file in files]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        stem if counts[stem.casefold()] == 1 else f"{stem}-file{n}"
        for n, stem in enumerate(stems, 1)
    ]


def _write(
    scan: "Scan", found: "list[paraph.Found]", folder: Path, stem: str, inputs: list[str]
) -> list[Path]:
    """Gives the files of the cut-outs."""
    from paraph._support.files import write_bytes
    from paraph.reports.finds import boxed_pages
    from paraph.signature.scan import png

    def written(name: str, picture: bytes) -> Path:
        check_targets(inputs, [file := folder / f"{stem}-{name}.png"], "an input")
        write_bytes(picture, file, private=True)
        return file

    with file_errors(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
    for number, picture in boxed_pages(scan, found):
        written(f"page{number}", picture)
    pages = [each.page for each in found]
    return [
        written(
            f"page{each.page}-signature{index + 1 - pages.index(each.page)}",
            png(each.signature.pixels),
        )
        for index, each in enumerate(found)
    ]
