"""A table of signer and file pairs, read a row at a time."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from paraph.errors import FileError, file_errors

_SIGNER = {"signer", "signerid", "id", "name", "writer", "user"}
_FILE = {"file", "filename", "filepath", "path", "signature"}
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 20


class Pair(NamedTuple):
    """`fault` says why the row names no pair, if it does not."""

    line: int
    signer: str
    file: str
    fault: str | None = None


def pairs(manifest: Path) -> Iterator[Pair]:
    """Without a header that names `signer` and `file`, they are the only two columns."""
    with (
        file_errors(str(manifest)),
        manifest.open(encoding="utf-8-sig", errors="surrogateescape") as stream,
    ):
        head = list(islice(stream, _MOST_TITLE_LINES))
        separator, columns, start = _layout(head)
        for number, line in enumerate(chain(head[start:], stream), start + 1):
            # Each line stands alone, so that a stray quotation mark spoils only its own row.
            cells = _cells(line, separator)
            signer, file = (cells[n] if n < len(cells) else "" for n in columns)
            if any(cells):
                yield Pair(
                    number,
                    signer,
                    file,
                    None if signer and file else "expected a signer and a file",
                )


def _layout(head: list[str]) -> tuple[str, tuple[int, int], int]:
    """The separator, the columns of the signer and the file, and the index of the first row."""
    for index, line in enumerate(head):
        for separator in _SEPARATORS:
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in _cells(line, separator)]
            signer, file = (
                [n for n, name in enumerate(names) if name in known] for known in (_SIGNER, _FILE)
            )
            if signer and file:
                signer = [n for n in signer if names[n].startswith("signer")] or signer
                if len(signer) > 1 or len(file) > 1:
                    raise FileError("name one column signer and one file", line=index + 1)
                return separator, (signer[0], file[0]), index + 1
    first = next((line for line in head if line.strip()), "")
    for separator in _SEPARATORS:
        if len(_cells(first, separator)) == 2 and "\0" not in first:
            return separator, (0, 1), 0
    raise FileError(
        "expected UTF-8 rows of a signer and a file, under the header signer,file", line=1
    )


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]
    except csv.Error:
        return ["?"]
