"""Reads a signature from a path, bytes, an open file or values in memory."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from paraph._support.files import PathLike, as_path
from paraph.errors import ArgumentError, FileError, file_errors
from paraph.formats import arrays
from paraph.formats.hints import Hints
from paraph.formats.recognition import from_bytes
from paraph.limits import MAX_IMAGE_BYTES
from paraph.signature import Scan, Signature, Trajectory

Readable: TypeAlias = (
    PathLike
    | bytes
    | bytearray
    | memoryview
    | IO[Any]
    | list[Any]
    | Mapping[str, Any]
    | NDArray[Any]
    | arrays.Frame
)

_PIECE = 2**20
_LOOKS_LIKE_CONTENT = re.compile(
    r'\s*[\[{\s]+"\w+"\s*:|data:\w+/|(.*\n){3}|(?:[^/]{0,255}/)*+[^/]{256}'
)


def read(
    path: Readable,
    *,
    device: str | None = None,
    columns: str | Sequence[str] | None = None,
    time_unit: str | None = None,
    flip_y: bool = False,
    crop: Sequence[float] | None = None,
    page: int | None = None,
) -> Signature:
    """Read a signature or a document. The format is recognised from the content.

    Parameters
    ----------
    path
        A path, bytes, an open file, parsed JSON, a NumPy array or a data frame.
    device
        The name of the capture device. It replaces any name in the file.
    columns
        Names for the columns of a table that has no header, such as "x,y,time_ms".
    time_unit
        "s", "ms", "us" or "ns", if the file does not say.
    flip_y
        Turn pen data the other way up.
    crop
        The part of a picture to read: left, top, right and bottom, in pixels or as fractions.
    page
        The page of a PDF or a TIFF, counted from 1. By default all are searched.

    Returns
    -------
    Trajectory or Scan
        A `Trajectory` for pen data, and a `Scan` for a picture or a PDF.

    Raises
    ------
    ParaphError
        If the input cannot be read. The message names the file, the line and the cause.

    Examples
    --------
    >>> read(b"x,y,time_ms\\n0,0,0\\n2,3,10").t.tolist()
    [0.0, 0.01]
    """
    return read_with(path, Hints(device, columns, time_unit, flip_y, crop, page))


def read_with(what: Any, hints: Hints) -> Signature:
    # Taken for a name, the signature would end up in an error's message.
    if isinstance(what, str) and _LOOKS_LIKE_CONTENT.match(what):
        raise ArgumentError("text is taken as a path; give a signature's content as bytes")
    if isinstance(what, str | os.PathLike):
        file = as_path(what)
        with file_errors(str(file)), file.open("rb") as stream:
            return parse(content(stream), str(file), hints)
    if isinstance(what, bytes | bytearray | memoryview):
        return parse(bytes(what), None, hints)
    if hasattr(what, "read") and not arrays.is_table(what):
        name = getattr(what, "name", None)
        source = name if isinstance(name, str) else None
        with file_errors(source):
            return parse(content(what), source, hints)
    if isinstance(what, list) and hints.columns is not None:
        what = np.array(what, object)
    if isinstance(what, list) or (isinstance(what, dict) and "format" in what):
        try:
            text = json.dumps(what, default=np.ndarray.tolist)
        except (TypeError, ValueError, RecursionError):
            raise ArgumentError("a list must be the parsed JSON of a signature") from None
        return parse(text.encode(), None, hints)
    if arrays.is_table(what):
        return adjusted(arrays.from_table(what, hints), hints)
    raise ArgumentError(
        f"expected a path, bytes, an open file, an array or a data frame, not {type(what).__name__}"
    )


def parse(data: bytes, source: str | None, hints: Hints) -> Signature:
    """Read a signature from a file's content. Errors call the file `source`."""
    # Absurd values overflow on their way to being refused.
    with file_errors(source), np.errstate(all="ignore"):
        signature = adjusted(from_bytes(data, source, hints), hints)
    if isinstance(signature, Scan):
        next(signature.pages())  # a damaged file is refused as it is read
    return signature


def adjusted(signature: Signature, hints: Hints) -> Signature:
    if isinstance(signature, Trajectory) and hints.flip_y:
        signature = replace(signature, y=-signature.y)
    if isinstance(signature, Trajectory) and hints.device is not None:
        signature = replace(signature, device=hints.device)
    return signature


def content(stream: IO[Any]) -> bytes:
    """All of it, unless it is past the largest limit. A pipe may give a piece at a time."""
    pieces, size = [], 0
    try:
        while size <= MAX_IMAGE_BYTES and (piece := stream.read(_PIECE)):
            pieces.append(piece.encode(errors="replace") if isinstance(piece, str) else piece)
            size += len(piece)
    except ValueError:
        raise FileError("is closed, or is not text; open it in binary mode") from None
    if size > MAX_IMAGE_BYTES:
        raise FileError(f"the file is past the limit of {MAX_IMAGE_BYTES >> 20} MiB")
    return b"".join(pieces)
