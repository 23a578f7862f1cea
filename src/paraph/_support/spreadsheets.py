"""CSV files that pass through a spreadsheet: reading lists, and keeping text from being run."""

import codecs
import csv
import re
from collections.abc import Iterator
from pathlib import Path

from paraph.errors import FileError, file_errors


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, also after splitting at `;`."""
    return re.sub(r"(^|;)(?=\s*[-=+@'])", r"\1'", text)


def from_cell(text: str) -> str:
    return re.sub(r"(^|;)'", r"\1", text)


def lines_of(file: Path) -> Iterator[str]:
    """A file in another encoding than UTF-8 is refused whole, before its first line is given."""
    with file_errors(str(file)), file.open(encoding="utf-8-sig") as stream:
        try:
            if stream.seekable():
                while stream.read(2**20):
                    pass
                stream.seek(0)
            yield from stream
        except UnicodeDecodeError as error:
            is_wide = error.object.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            encoding = "UTF-16" if is_wide else "Windows-1252 (cp1252) or a similar encoding"
            raise FileError(f'is in {encoding}; save it as UTF-8, in Excel "CSV UTF-8"') from None


def cells_of(line: str, separator: str) -> list[str]:
    """Each line stands alone, so that a stray quotation mark spoils only its own row."""
    try:
        found = csv.reader([line], delimiter=separator, skipinitialspace=True)
        return [cell.strip() for cell in next(found, [])]
    except csv.Error:
        return ["?"]
