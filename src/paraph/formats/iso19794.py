"""The full format of ISO/IEC 19794-7:2007, alone or behind a short wrapper.

This follows an open parser and its records, in which y points down.
"""

import io

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import FileError
from paraph.formats.strokes import pen_angles, require_points
from paraph.signature import Trajectory

_MARK, _VERSION, _LONGEST_WRAPPER = b"SDI\0", b" 10\0", 128
_COMPRESSED = b"SCD\0"
UNREAD = (
    "is {} of ISO/IEC 19794-7, which paraph cannot read; "
    "export the full format of 2007, InkML, or a CSV with x, y, time and pressure"
)
_CHANNELS = [
    "x",
    "y",
    "z",
    "vx",
    "vy",
    "ax",
    "ay",
    "t",
    "dt",
    "f",
    "s",
    "tx",
    "ty",
    "az",
    "el",
    "r",
]
_SIGNED = {"x", "y", "vx", "vy", "ax", "ay", "tx", "ty"}
_HAS_SCALE, _STATISTICS, _IS_CONSTANT = 0x80, (0x40, 0x20, 0x10, 0x08), 0x04


def fits(data: bytes) -> bool:
    return _MARK in data[:_LONGEST_WRAPPER] or data.startswith(_COMPRESSED)


def loads(data: bytes, source: str | None) -> Trajectory:
    if data.startswith(_COMPRESSED):
        raise FileError(UNREAD.format("the compression format"))
    stream = io.BytesIO(data)
    stream.seek(data.index(_MARK) + len(_MARK))

    def take(size: int) -> bytes:
        if len(found := stream.read(size)) < size:
            raise FileError("the ISO/IEC 19794-7 record is truncated")
        return found

    if take(4) != _VERSION:
        raise FileError(UNREAD.format("an edition after 2007"))
    included = int.from_bytes(take(2))
    scales, sampled = {}, []
    for name in (name for bit, name in enumerate(_CHANNELS) if included & 0x8000 >> bit):
        flags = take(1)[0]
        if flags & _HAS_SCALE:
            exponent, fraction = divmod(int.from_bytes(take(2)), 2048)
            scales[name] = (1 + fraction / 2048) * 2.0 ** (exponent - 16)
        take(2 * sum(bool(flags & each) for each in _STATISTICS))
        if not flags & _IS_CONSTANT:
            sampled.append(name)
    if not {"x", "y"} <= set(sampled):
        raise FileError("the ISO/IEC 19794-7 record has no x and y")
    take(2)  # a reserved byte, and whether extended data follow the samples
    require_points(count := int.from_bytes(take(3)))
    row = np.dtype([(name, "u1" if name == "s" else ">u2") for name in sampled])
    samples = np.frombuffer(take(count * row.itemsize), row)
    values = {
        name: (samples[name] - 32768.0 * (name in _SIGNED)) / scales.get(name, 1)
        for name in sampled
    }

    angles = {"azimuth": values.get("az"), "altitude": values.get("el")}
    if "tx" in values and "ty" in values and "az" not in values:
        angles |= pen_angles(values["tx"], values["ty"])
    return Trajectory(
        values["x"],
        -values["y"],
        _times(values, scales),
        pressure=values.get("f"),
        azimuth=angles["azimuth"],
        altitude=angles["altitude"],
        pen_down=values["s"] > 0 if "s" in values else None,
        source=source,
    )


def _times(values: dict[str, Floats], scales: dict[str, float]) -> Floats | None:
    """A channel with no scale has no known unit."""
    if "t" in values and "t" in scales:
        return values["t"]
    if "dt" not in scales:
        return None
    return values["dt"].cumsum() if "dt" in values else np.arange(len(values["x"])) / scales["dt"]
