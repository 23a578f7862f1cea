"""Topaz's uncompressed SigString. It holds no time, and y points down.

It is the hex of lines of text: the count of points, the count of strokes, `x y` for each point,
and each stroke's first index.
"""

import binascii
import re

import numpy as np

from paraph.errors import FileError
from paraph.formats.strokes import numbered, require_points, with_lifts
from paraph.signature import Trajectory

HEX = re.compile(rb"[0-9A-Fa-f]{16}[0-9A-Fa-f\s]*+")
_COUNTS = re.compile(rb"(\d{1,9})\r?\n(\d{1,9})\r?\n")


def loads(data: bytes, source: str | None) -> Trajectory:
    digits = data.translate(None, b" \t\r\n")
    text = binascii.unhexlify(digits[: len(digits) // 2 * 2])
    if not (counts := _COUNTS.match(text)):
        raise FileError(
            "Topaz's SigString is compressed or encrypted; export it with SigCompressionMode and "
            "EncryptionMode set to 0"
        )
    points, strokes = int(counts[1]), int(counts[2])
    require_points(points)
    # Notes, such as the time of signing, may follow.
    wanted = 2 * points + min(strokes, points)
    fields = text[counts.end() :].rstrip(b"\0").split(maxsplit=wanted)[:wanted]
    if len(fields) < wanted or not all(re.fullmatch(rb"-?\d{1,9}", field) for field in fields):
        raise FileError(f"the SigString is truncated or damaged: it announces {points} points")
    values = np.array(list(map(int, fields)))
    x, y = values[: 2 * points].reshape(-1, 2).T
    lengths = np.diff([*values[2 * points :], points])
    if lengths.sum() != points or (lengths < 0).any():
        raise FileError("the SigString is damaged: its strokes do not cover its points")
    return with_lifts({"x": x, "y": -y}, numbered(lengths), source)
