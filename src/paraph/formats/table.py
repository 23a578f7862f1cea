"""Rows of numbers under an optional point count, which is how the corpora store signatures."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph.errors import FileError, SignatureError
from paraph.limits import MAX_POINTS
from paraph.signature import Trajectory

_UNCOUNTED_WIDTH = 3
_LONGEST_LINE = 1000
MOST_TITLE_LINES = 100
_NUMBER = re.compile(r"[+-]?(\d++\.?\d*+|\.\d+)(e[+-]?\d+)?|[+-]?(nan|inf|infinity)", re.I | re.A)
_COUNT = re.compile(r"\d{1,9}(\.0*)?", re.A)
# These leave a 1 for each digit and the ends of lines, so that rows with numbers can be counted.
_ONES = bytes.maketrans(b"0123456789\r", b"1111111111\n")
_NEITHER = bytes(set(range(256)) - set(b"0123456789\r\n"))
_SEPARATORS = str.maketrans(',;|"', "    ")
# In "1,5 2,5" or "1,234;7" the comma is no separator, and may mark decimals or thousands.
_OTHER_SEPARATOR = re.compile(r'[;|]|\d"?[ \t]+"?[-+\d]')


@dataclass(frozen=True, repr=False)
class Table:
    """`header` holds the fields of the line with the point count, and `lines` all that follow."""

    source: str | None
    header: list[str] | None
    values: Floats
    lines: list[str]
    first_line: int

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def line_of(self, row: int) -> int:
        return _numbered(self.lines, self.first_line)[row][0]

    def require(self, holds: Mask, fault: str) -> None:
        """Refuse the first row for which a condition fails."""
        if not holds.all():
            raise FileError(fault, line=self.line_of(int(holds.argmin())))

    def trajectory(self, **channels: Any) -> Trajectory:
        """A `Trajectory` from this table's columns, whose errors name the line."""
        try:
            return Trajectory(**channels, source=self.source)
        except SignatureError as error:
            error.line = None if error.point is None else self.line_of(error.point)
            raise


def require_few_rows(data: bytes) -> None:
    """Refuse a long table before any work on it. Every other row may be empty."""
    codes = np.frombuffer(data, np.uint8)
    lines = max(np.count_nonzero(codes == end) for end in b"\n\r") - MOST_TITLE_LINES
    if lines > MAX_POINTS and (
        lines > 2 * MAX_POINTS
        or data.translate(_ONES, _NEITHER).count(b"\n1") > MAX_POINTS + MOST_TITLE_LINES
    ):
        raise FileError(f"the file has more rows than the limit of {MAX_POINTS:,} points")


def require_short(lines: list[str], limit: int) -> None:
    if max(map(len, lines)) > limit:
        number = lines.index(max(lines, key=len)) + 1
        raise FileError("the line is too long for a row of pen data", line=number)


def parse_table(text: str, source: str | None) -> Table:
    """Take any separator, empty rows and a title; refuse a table that is damaged or cut short."""
    lines = text.split("\n")
    require_short(lines, _LONGEST_LINE)
    if any(mark in text for mark in ',;|"'):
        lines = [_spaced(line) for line in lines]

    header, start = _find_start(lines)
    lines, first_line = lines[start:], start + 1
    try:
        values = np.loadtxt(lines, ndmin=2, comments=None)
    except ValueError:
        _raise_damage(lines, first_line)
    if not np.isfinite(values).all():
        _raise_damage(lines, first_line)

    table = Table(source, header, values, lines, first_line)
    if header is not None and len(values) != (count := int(float(header[-1]))):
        cut = "the file is truncated: " if len(values) < count else ""
        raise FileError(
            f"{cut}line {start} announces {count} points, but {len(values)} follow",
            line=table.line_of(min(count, len(values) - 1)),
        )
    return table


def _spaced(line: str) -> str:
    if "," in line and _OTHER_SEPARATOR.search(line):
        line = re.sub(r"(?<=\d),(?=\d)", "'", line)  # keeps the field whole, to be refused
    return line.translate(_SEPARATORS)


def _find_start(lines: list[str]) -> tuple[list[str] | None, int]:
    """The fields of the count line, if there is one, and the index at which the rows begin."""
    header, after_header = None, 0
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        fields = line.split()
        numbers = sum(bool(_NUMBER.fullmatch(field.replace("'", ""))) for field in fields)
        # Two bare numbers are a row with a gap, to be refused, and not a title to be skipped.
        if numbers >= 2 and numbers > len(fields) / 2:
            # The format with three columns has no count, so "Signer 7" above it is a title.
            if header is None or (len(fields) == _UNCOUNTED_WIDTH and len(header) > 1):
                return None, index
            return header, after_header
        if 1 <= len(fields) <= 2 and _COUNT.fullmatch(fields[-1]):  # a name may come first
            header, after_header = fields, index + 1
    if header is not None:
        raise FileError(
            "the file is truncated or not numeric: no rows of numbers follow the point count",
            line=after_header + 1,
        )
    raise FileError("not numeric, and in no known format of signature", line=1)


def _raise_damage(lines: list[str], first_line: int) -> NoReturn:
    rows = [(number, line.split()) for number, line in _numbered(lines, first_line)]
    width = Counter(len(fields) for _, fields in rows).most_common(1)[0][0]
    for number, fields in rows:
        for column, field in enumerate(fields, 1):
            if fault := _fault(field):
                raise FileError(f"column {column} {fault}", line=number)
        if len(fields) != width:
            cut = "the file is truncated: " if number == rows[-1][0] and len(fields) < width else ""
            raise FileError(f"{cut}expected {width} columns, found {len(fields)}", line=number)
    raise FileError("the rows are not plain numbers", line=first_line)


def _fault(field: str) -> str | None:
    if "'" in field:
        return "is not a plain number; write decimals with a point, and thousands unmarked"
    if not _NUMBER.fullmatch(field):
        return "is not a number"
    if np.isnan(float(field)):
        return "is NaN"
    return "is infinite" if np.isinf(float(field)) else None


def _numbered(lines: list[str], first_line: int) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(lines, first_line) if line.strip()]
