"""paraph's own format: one JSON object with a version and an array for each channel."""

import json
import re
from typing import Any

from paraph.errors import FileError, SignatureError
from paraph.signature import CHANNELS, Trajectory

VERSION = 1
_FIELDS = ("format", "version", "device", *CHANNELS)


def to_document(signature: Trajectory) -> dict[str, Any]:
    document: dict[str, Any] = {"format": "paraph", "version": VERSION}
    if signature.device is not None:
        document["device"] = signature.device
    for name in CHANNELS:
        if (values := getattr(signature, name)) is not None:
            document[name] = values.tolist()
    return document


def dumps(signature: Trajectory) -> str:
    """The signature as JSON, one field a line."""
    lines = (f'  "{name}": {json.dumps(value)}' for name, value in to_document(signature).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def from_document(document: dict[str, Any], source: str | None, text: str) -> Trajectory:
    """`text` is the JSON that it was read from, for errors to name a line."""
    if str(document.pop("format", "")).lower() != "paraph":
        raise FileError('not paraph\'s JSON, which is an object with "format": "paraph"', line=1)
    version = document.pop("version", None)
    if version != VERSION:
        newer = isinstance(version, float) and version > VERSION
        raise FileError(
            f"written in a newer format than version {VERSION}; upgrade paraph"
            if newer
            else f'"version" must be {VERSION}',
            line=_line(text, "version"),
        )
    # A misspelt channel would otherwise go missing without a word.
    if unknown := [name for name in document if name not in _FIELDS]:
        raise FileError(
            f'unknown field "{unknown[0][:40]}"; the fields are {", ".join(_FIELDS)}',
            line=_line(text, unknown[0][:40]),
        )
    if missing := [name for name in ("x", "y") if name not in document]:
        raise FileError(f'the field "{missing[0]}" is missing', line=1)
    try:
        return Trajectory(**document, source=source)
    except SignatureError as error:
        error.line = _line(text, error.channel, error.point) if error.channel else None
        raise


def _line(text: str, field: str, index: int | None = None) -> int:
    """The line of a field, or of one value in its array."""
    values = "" if index is None else rf"\s*\[(?:[^,]*+,){{{index}}}+\s*"
    found = re.search(rf'"{re.escape(field)}"\s*:{values}', text, re.IGNORECASE)
    return text.count("\n", 0, found.end() if found else 0) + 1
