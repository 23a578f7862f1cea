"""A table of signers and files, read a row at a time."""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from paraph._support.spreadsheets import cells_of, lines_of
from paraph.errors import FileError, file_errors

# The names that each column may have, without case, spaces or punctuation.
_COLUMNS = {
    "signer": {"signer", "signerid", "id", "name", "writer", "user"},
    "file": {"file", "filename", "filepath", "path", "signature"},
    "document": {"document", "documentid", "doc", "docid"},
    "page": {"page", "pagenumber", "pageno"},
    "crop": {"crop"},
    "threshold": {"threshold"},
}
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 20


class Row(NamedTuple):
    """`fault` says why the row cannot be used, if it cannot. Cells that are empty are None."""

    line: int
    signer: str
    file: str
    document: str | None = None
    page: int | None = None
    crop: tuple[float, ...] | None = None
    threshold: float | None = None
    fault: str | None = None


class _Layout(NamedTuple):
    """`start` is the index of the first row, and `width` the number of the header's cells."""

    separator: str
    places: dict[str, int]
    start: int
    width: int


def rows(manifest: Path) -> Iterator[Row]:
    """Without a header that names `signer` and `file`, they are the only two columns."""
    with file_errors(str(manifest)):
        stream = lines_of(manifest)
        head = list(islice(stream, _MOST_TITLE_LINES))
        layout = _layout(head)
        for number, line in enumerate(chain(head[layout.start :], stream), layout.start + 1):
            if any(cells := cells_of(line, layout.separator)):
                yield _row(number, cells, layout)


def _row(line: int, cells: list[str], layout: _Layout) -> Row:
    named = {name: cells[place] for name, place in layout.places.items() if place < len(cells)}
    row = Row(line, named.get("signer", ""), named.get("file", ""), named.get("document") or None)
    if not (row.signer and row.file):
        return row._replace(fault="expected a signer and a file")
    if layout.places.keys() & {"page", "crop", "threshold"} and any(cells[layout.width :]):
        return row._replace(
            fault="has more cells than the header; put quotes around a cell with commas"
        )
    for name, parse, expected in (
        ("page", _page, "a whole number from 1 up"),
        ("crop", _crop, "four numbers: left, top, right and bottom"),
        ("threshold", _number, "a number"),
    ):
        try:
            row = row._replace(**{name: parse(named[name])}) if named.get(name) else row  # type: ignore[arg-type]
        except ValueError:
            return row._replace(fault=f"the {name} must be {expected}")
    return row


def _number(cell: str) -> float:
    value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    if not math.isfinite(value):
        raise ValueError
    return value


def _page(cell: str) -> int:
    # A data frame writes 2.0 where a column has gaps. 1,000 could be one or a thousand.
    if not (found := re.fullmatch(r"0*([1-9][0-9]{0,8})([.,]0{1,2})?", cell)):
        raise ValueError
    return int(found[1])


def _crop(cell: str) -> tuple[float, ...]:
    """Commas, semicolons or spaces part the numbers. Commas are decimal if they do not."""
    for separators in (r"[,;\s]+", r"[;\s]+"):
        if len(sides := re.split(separators, cell.strip("()[] "))) == 4:
            return tuple(map(_number, sides))
    raise ValueError


def _layout(head: list[str]) -> _Layout:
    for index, line in enumerate(head):
        for separator in _SEPARATORS:
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells_of(line, separator)]
            found = {
                column: places
                for column, known in _COLUMNS.items()
                if (places := [n for n, name in enumerate(names) if name in known])
            }
            if "signer" in found and "file" in found:
                plainly = [n for n in found["signer"] if names[n].startswith("signer")]
                found["signer"] = plainly or found["signer"]
                if twice := [column for column, places in found.items() if len(places) > 1]:
                    raise FileError(f"name only one column {twice[0]}", line=index + 1)
                return _Layout(
                    separator, {k: v[0] for k, v in found.items()}, index + 1, len(names)
                )
    first = next((line for line in head if line.strip()), "")
    for separator in _SEPARATORS:
        if len(cells_of(first, separator)) == 2 and "\0" not in first:
            return _Layout(separator, {"signer": 0, "file": 1}, 0, 2)
    raise FileError(
        "expected UTF-8 rows of a signer and a file, under the header signer,file", line=1
    )
