"""JSON as Python values, with keys in lower case, within limits on its size."""

import json
from typing import Any

from paraph.errors import FileError
from paraph.limits import MAX_POINTS
from paraph.signature import CHANNELS


def require_few_values(data: bytes) -> None:
    """Counting is far cheaper than building millions of values."""
    containers = data.count(b"[") + data.count(b"{")
    if containers > MAX_POINTS or data.count(b",") + containers > (MAX_POINTS + 8) * len(CHANNELS):
        raise FileError(f"holds more values than the limit of {MAX_POINTS:,} points")


def decode(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_fields, parse_int=float)
    except json.JSONDecodeError as error:
        cut = "" if text.rstrip().endswith(("}", "]")) else "truncated or "
        raise FileError(f"{cut}invalid JSON: {error.msg}", line=error.lineno) from None
    except RecursionError:
        raise FileError("the JSON is nested too deeply", line=1) from None


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {name.lower(): value for name, value in pairs}
    if len(fields) < len(pairs):
        raise FileError("a field is given twice")
    return fields
