"""The signatures in a request's body: JSON, a form of files, or one bare file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from paraph.errors import ArgumentError, file_errors
from paraph.formats import json_text
from paraph.formats.hints import Hints
from paraph.formats.reading import adjusted
from paraph.formats.recognition import from_bytes, from_json
from paraph.limits import MAX_BODY_BYTES, MAX_REFERENCES
from paraph.signature import Signature

SIGNATURE, DOCUMENT, REFERENCES = "signature", "document", "references"


class Part(NamedTuple):
    """One signature of a body, not yet read. Errors call it `source`."""

    field: str
    source: str
    value: Any
    hints: Hints

    def read(self) -> Signature:
        """A picture is not decoded yet, so that its size can be refused first."""
        reader = from_bytes if isinstance(self.value, bytes) else from_json
        with file_errors(self.source), np.errstate(all="ignore"):
            return adjusted(reader(self.value, self.source, self.hints), self.hints)


def parts_of(data: bytes, content_type: str, fields: Sequence[str], hints: Hints) -> list[Part]:
    """There is at least one of the `references`, and exactly one of any other field."""
    kind, parameters = parse_options_header(content_type)
    given: dict[str, list[Any]] | None
    if kind == b"multipart/form-data":
        given = _form(data, parameters.get(b"boundary"))
    elif (given := _envelope(data)) is None:
        if REFERENCES in fields:
            raise ArgumentError(f"the body must be a JSON object or a form, with {_names(fields)}")
        given = {fields[0]: [data]}

    device = given.pop("device", [None])[0]
    device = device.decode(errors="replace") if isinstance(device, bytes) else device
    if not isinstance(device, str | None):
        raise ArgumentError('"device" must be text')
    if set(given) != set(fields):
        raise ArgumentError(f'the body must have {_names(fields)}, and may have "device"')
    if any(not 0 < len(given[f]) <= (MAX_REFERENCES if f == REFERENCES else 1) for f in fields):
        raise ArgumentError(
            f"a request takes one signature or document, and 1 to {MAX_REFERENCES} references"
        )
    hints = replace(hints, device=device) if device else hints
    return [
        Part(field, f"reference {number}" if field == REFERENCES else field, value, hints)
        for field in fields
        for number, value in enumerate(given[field], 1)
    ]


def _envelope(data: bytes) -> dict[str, list[Any]] | None:
    """None if the body is no JSON object, or is itself a signature."""
    body = data.removeprefix("\ufeff".encode()).lstrip()
    if not body.startswith(b"{"):
        return None
    with file_errors("the body"):
        json_text.require_few_values(body)
        document = json_text.decode(body.decode(errors="replace"))
    if "format" in document:
        return None
    if not isinstance(document.get(REFERENCES, []), list):
        raise ArgumentError('"references" must be a list of signatures')
    return {name: value if name == REFERENCES else [value] for name, value in document.items()}


def _form(data: bytes, boundary: bytes | None) -> dict[str, list[Any]]:
    given: dict[str, list[Any]] = {}

    def keep(name: bytes | None, value: bytes | None) -> None:
        given.setdefault((name or b"").decode(errors="replace"), []).append(value or b"")
        if sum(map(len, given.values())) > MAX_REFERENCES + 2:
            raise ArgumentError(f"a request takes at most {MAX_REFERENCES} references")

    try:
        parser = FormParser(
            "multipart/form-data",
            lambda field: keep(field.field_name, field.value),
            lambda file: keep(file.field_name, file.file_object.getvalue()),  # type: ignore[union-attr]
            boundary=boundary,
            config={"MAX_MEMORY_FILE_SIZE": MAX_BODY_BYTES},
        )
        parser.write(data)
        parser.finalize()
    except ArgumentError:
        raise
    except (FormParserError, ValueError):
        raise ArgumentError("the form is not valid multipart/form-data") from None
    # The parser keeps quiet about a last part that was cut short.
    if b"--" + (boundary or b"") + b"--" not in data[-4096:]:
        raise ArgumentError("the form is truncated")
    return given


def _names(fields: Sequence[str]) -> str:
    return " and ".join(f'"{field}"' for field in fields)
