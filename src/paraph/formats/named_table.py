"""CSV, TSV and the like, under a header that names the columns. SUSIG and MOBISIG are such."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from paraph._support.spreadsheets import as_cell
from paraph.errors import ArgumentError, FileError, SignatureError
from paraph.formats.cells import Cells, is_grouped, may_have_thousands
from paraph.formats.column_names import Column, find_columns, y_points_down
from paraph.formats.columns import from_columns
from paraph.formats.hints import Hints
from paraph.formats.table import MOST_TITLE_LINES, require_short
from paraph.signature import Trajectory

_SEPARATORS = ("\t", ";", ",", "|", " ")
_LONGEST_LINE = 10_000
_SUSIG_COUNT = re.compile(r"\s*DataSize:\s*(\d{1,9})\s*", re.IGNORECASE)
# Not a spreadsheet's error, such as #DIV/0!, which stands for a lost value.
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$|#+$)")
_NUMERIC = ("x", "y", "t", "pressure", "azimuth", "altitude", "tilt_x", "tilt_y", "pen_down")
_HEADINGS = {"t": "t (s)", "azimuth": "azimuth (deg)", "altitude": "altitude (deg)"}


def loads(text: str, source: str | None, hints: Hints) -> Trajectory | None:
    """None if neither a header nor the hints name x and y."""
    lines = text.split("\n")
    head = [line[:_LONGEST_LINE] for line in lines[:MOST_TITLE_LINES]]
    found = _find_header(head) or _find_first_row(head, hints.names)
    if found is None:
        return None
    names, separator, start = found
    announced = _SUSIG_COUNT.fullmatch("".join([line for line in head[start:] if line.strip()][:1]))
    if announced:
        separator, start = " ", head.index(announced[0]) + 1
    columns = find_columns(names)
    require_short(lines, _LONGEST_LINE)
    cells = _plain_cells(lines[start:], separator, len(names), columns)
    if cells is None:
        _, rows = _rows(lines, start, separator, names, columns)
        cells = {role: [row[place] for row in rows] for place, role in enumerate(columns)}
    if announced and (count := len(cells["x"])) != int(announced[1]):
        raise FileError(f"DataSize announces {announced[1]} points, but {count} follow", line=start)
    try:
        return from_columns(
            cells,
            columns,
            y_down=y_points_down(names, columns),
            time_unit=hints.time_unit or ("ms" if announced else None),
            source=source,
        )
    except SignatureError as error:
        if error.point is not None:
            numbers, _ = _rows(lines, start, separator, names, columns)
            error.line = numbers[min(error.point, len(numbers) - 1)]
        raise


def dumps(signature: Trajectory) -> str:
    columns = {
        _HEADINGS.get(name, name): values.tolist()
        for name in ("x", "y", "t", "pressure", "azimuth", "altitude")
        if (values := getattr(signature, name)) is not None
    }
    columns["pen_down"] = signature.pen_down.astype(int).tolist()
    if signature.device:
        # A bare space at the start would be read as part of the separator.
        device = re.sub("^ ", "' ", as_cell(signature.device))
        columns["paraph_device"] = [device, *[""] * (len(signature) - 1)]
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def _find_header(head: Sequence[str]) -> tuple[list[str], str, int] | None:
    """The names, their separator, and the index of the next line.

    A title may mention x and y too, so the last such line above the rows counts.
    """
    found = None
    for index, line in enumerate(head):
        if "x" not in line.lower():
            if found and line.lstrip(' \t",;|+-')[:1].isdigit():
                break
            continue
        for separator in _SEPARATORS:
            names = _fields(re.sub(r" +(?=[(\[])", "", line.lstrip("# ")), separator)
            if {"x", "y"} <= set(find_columns(names)):
                found = names, separator, index + 1
                break
    return found


def _find_first_row(
    head: Sequence[str], names: list[str] | None
) -> tuple[list[str], str, int] | None:
    if names is None:
        return None
    if not {"x", "y"} <= set(find_columns(names)):
        raise ArgumentError("the names given for the columns must include x and y")
    for index, line in enumerate(head):
        for separator in _SEPARATORS:
            fields = _fields(line, separator)
            numeric = sum(bool(re.match(r"\s*[-+.]?\d", field)) for field in fields)
            if len(fields) == len(names) and numeric > len(names) / 2:
                return names, separator, index
    raise FileError(f"no row has the {len(names)} numbers that the columns' names call for")


def _fields(line: str, separator: str) -> list[str]:
    try:
        return next(_reader(iter([line]), separator), [])
    except FileError:  # the line has another separator
        return []


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    try:
        yield from csv.reader(
            lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True
        )
    except csv.Error:
        raise FileError("a cell is too long, or a quotation mark is not closed") from None


def _plain_cells(
    rows: list[str], separator: str, width: int, columns: dict[str, Column]
) -> dict[str, Cells] | None:
    """The usual table, read by NumPy at several times the speed. None if it needs more care."""
    body = "".join(rows)
    if '"' in body or "#" in body or not body.strip():
        return None
    delimiter = None if separator == " " else separator
    numeric = {column.position for role, column in columns.items() if role in _NUMERIC}
    kinds = [(str(place), float if place in numeric else object) for place in range(width)]
    try:
        table = np.loadtxt(rows, kinds, comments=None, delimiter=delimiter, ndmin=1)
    except ValueError:
        return None
    for place in numeric if "." in body else ():
        if may_have_thousands(table[str(place)]):
            texts = (row.split(delimiter)[place] for row in rows if row.strip())
            if is_grouped(next((cell for cell in texts if "." in cell), "")):
                return None
    cells = {role: table[str(column.position)] for role, column in columns.items()}
    return {role: each if role in _NUMERIC else each.tolist() for role, each in cells.items()}


def _rows(
    lines: list[str], start: int, separator: str, names: list[str], columns: dict[str, Column]
) -> tuple[list[int], list[tuple[str, ...]]]:
    """The cells that have a role, row by row, with each row's line."""
    pick = itemgetter(*(column.position for column in columns.values()))
    width = max(column.position for column in columns.values()) + 1
    numbers, rows = [], []
    for number, fields in enumerate(_reader(iter(lines[start:]), separator), start + 1):
        if len(fields) != len(names) or not fields[0][:1].isdigit():  # most rows need no more
            if not "".join(fields).strip() or _COMMENT.match(fields[0]) or fields == names:
                continue
            if len(fields) < width or "".join(fields[len(names) :]).strip():
                raise FileError(f"expected {len(names)} columns, found {len(fields)}", line=number)
        numbers.append(number)
        rows.append(pick(fields))
    return numbers, rows
