"""Reads a signature in whichever format its content shows, and writes files whole."""

import os
import re
import secrets
import shutil
from pathlib import Path
from typing import IO

from paraph.errors import ArgumentError, FileError, file_errors
from paraph.formats import paraph_json, sigcomp2009, sigwicomp2013, svc2004
from paraph.formats.table import parse_table
from paraph.limits import MAX_FILE_BYTES
from paraph.signature import Trajectory, on_device, require_signature

PathLike = str | os.PathLike[str]

_JSON_START = re.compile(r"\s*(\{|\[\s*[\[{])")
_TABLE_FORMATS = (
    (svc2004.fits, svc2004.convert),
    (sigcomp2009.fits, sigcomp2009.convert),
    (sigwicomp2013.fits, sigwicomp2013.convert),
)


def read(path: PathLike, *, device: str | None = None) -> Trajectory:
    """Read a signature file: paraph's JSON, SVC2004, SigComp2009 or SigWiComp2013.

    `device` names what captured it, in place of any name in the file.
    Raises a `ParaphError` that names the file, the line and the cause.
    """
    file = as_path(path)
    with file_errors(str(file)), file.open("rb") as stream:
        return on_device(parse(stream, str(file)), device)


def parse(stream: IO[bytes], source: str) -> Trajectory:
    """Read a signature from an open file, which errors will call `source`."""
    with file_errors(source):
        text = _text(stream)
        if _JSON_START.match(text):
            return paraph_json.loads(text, source)
        table = parse_table(text, source)
        for fits, convert in _TABLE_FORMATS:
            if fits(table):
                return convert(table)
        raise FileError(
            f"{table.width} columns {'without' if table.header is None else 'under'} a point "
            "count fit no known format, so their meaning is unclear; expected paraph's JSON, or "
            "a file of SVC2004, SigComp2009 or SigWiComp2013",
            line=table.line_of(0),
        )


def write(signature: Trajectory, path: PathLike) -> None:
    """Write a signature as paraph's JSON, which `read` gives back exactly."""
    require_signature(signature, "the first argument")
    write_text(paraph_json.dumps(signature), path)


def write_text(text: str, path: PathLike) -> None:
    write_bytes(text.encode(errors="backslashreplace"), path)


def write_bytes(data: bytes, path: PathLike) -> None:
    """Write all of `data`, or leave what was at `path` untouched."""
    file = as_path(path)
    with file_errors(str(file)):
        if file.exists() and not file.is_file():  # a pipe cannot be replaced
            file.write_bytes(data)
            return
        target = file.resolve()
        draft = target.with_name(f".paraph-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.write(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise ArgumentError("a path cannot hold a null character")
    return Path(path)


def _text(stream: IO[bytes]) -> str:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"the file is past the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError(
            "not UTF-8 text; expected pen data, saved as UTF-8",
            line=data.count(b"\n", 0, error.start) + 1,
        ) from None
    if not text or text.isspace():
        raise FileError("the file is empty", line=1)
    return text.replace("\r\n", "\n").replace("\r", "\n")
