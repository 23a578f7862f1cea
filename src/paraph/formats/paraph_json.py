"""paraph's own format: one JSON object with a version and an array for each channel."""

import json
import re
from typing import Any

from paraph.errors import FileError, SignatureError
from paraph.limits import MAX_POINTS
from paraph.signature import CHANNELS, Trajectory

VERSION = 1
_FIELDS = ("format", "version", "device", *CHANNELS)


def dumps(signature: Trajectory) -> str:
    """The signature as JSON, one field a line."""
    document: dict[str, Any] = {"format": "paraph", "version": VERSION}
    if signature.device is not None:
        document["device"] = signature.device
    for name in CHANNELS:
        if (values := getattr(signature, name)) is not None:
            document[name] = values.tolist()
    lines = (f'  "{name}": {json.dumps(value)}' for name, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def loads(text: str, source: str | None = None) -> Trajectory:
    document = _document(text)
    if not isinstance(document, dict) or str(document.pop("format", "")).lower() != "paraph":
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


def _document(text: str) -> Any:
    # Counting is far cheaper than building millions of values.
    if text.count(",") + text.count("[") + text.count("{") > (MAX_POINTS + 8) * len(CHANNELS):
        raise FileError(f"the file holds more values than the limit of {MAX_POINTS:,} points")
    try:
        return json.loads(text, object_pairs_hook=_fields, parse_int=float)
    except json.JSONDecodeError as error:
        cut = "" if text.rstrip().endswith("}") else "truncated or "
        raise FileError(f"{cut}invalid JSON: {error.msg}", line=error.lineno) from None
    except RecursionError:
        raise FileError("the JSON is nested too deeply", line=1) from None


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name.lower() in fields:
            raise FileError(f'the field "{name[:40]}" is given twice')
        fields[name.lower()] = value
    return fields


def _line(text: str, field: str, index: int | None = None) -> int:
    """The line of a field, or of one value in its array."""
    values = "" if index is None else rf"\s*\[(?:[^,]*+,){{{index}}}+\s*"
    found = re.search(rf'"{re.escape(field)}"\s*:{values}', text, re.IGNORECASE)
    return text.count("\n", 0, found.end() if found else 0) + 1
