"""The signatures in a request's body: JSON, a form of files, or one bare file."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from fastapi import HTTPException, Request
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from paraph.errors import ArgumentError, file_errors
from paraph.formats import json_text, paraph_json
from paraph.formats.hints import Hints
from paraph.formats.reading import adjusted, parse
from paraph.formats.recognition import from_json
from paraph.ink.rendering import on_paper
from paraph.limits import MAX_BODY_BYTES, MAX_NAME_LENGTH, MAX_REFERENCES
from paraph.signature import Signature
from paraph.signature.scan import data_url, png
from paraph.simulation.signers import SyntheticSigner

SIGNATURE, DOCUMENT, REFERENCES = "signature", "document", "references"


class Body(NamedTuple):
    data: bytes
    content_type: str

    def signatures(self, fields: Sequence[str], hints: Hints) -> list[list[Signature]]:
        """Those of each field. There is at least one of the `references`, and one of any other."""
        kind, parameters = parse_options_header(self.content_type)
        given: dict[str, list[Any]] | None
        if kind == b"multipart/form-data":
            given = _form(self.data, parameters.get(b"boundary"))
        elif (given := _envelope(self.data)) is None:
            if REFERENCES in fields:
                raise ArgumentError(
                    f"the body must be a JSON object or a form, with {_names(fields)}"
                )
            given = {fields[0]: [self.data]}

        if devices := given.pop("device", None):
            device = (
                devices[0].decode(errors="replace") if isinstance(devices[0], bytes) else devices[0]
            )
            if not isinstance(device, str | None):
                raise ArgumentError('"device" must be text')
            hints = replace(hints, device=device or hints.device)
        if set(given) != set(fields):
            raise ArgumentError(f'the body must have {_names(fields)}, and may have "device"')
        if (
            any(len(given[field]) != 1 for field in fields if field != REFERENCES)
            or not 0 < len(given.get(REFERENCES, [0])) <= MAX_REFERENCES
        ):
            raise ArgumentError(
                f"a request takes one signature or document, and 1 to {MAX_REFERENCES} references"
            )
        return [
            [
                _read(value, f"reference {number}" if field == REFERENCES else field, hints)
                for number, value in enumerate(given[field], 1)
            ]
            for field in fields
        ]


async def receive(request: Request) -> Body:
    """Held in memory, so that no signature is ever spooled to a disk."""
    too_large = HTTPException(413, f"the body is past the limit of {MAX_BODY_BYTES >> 20} MiB")
    announced = request.headers.get("content-length", "")
    if announced.isdecimal() and (len(announced) > 20 or int(announced) > MAX_BODY_BYTES):
        raise too_large
    pieces, size = [], 0
    async for piece in request.stream():
        if (size := size + len(piece)) > MAX_BODY_BYTES:
            raise too_large
        pieces.append(piece)
    return Body(b"".join(pieces), request.headers.get("content-type", ""))


def described(*fields: str) -> dict[str, Any]:
    """The OpenAPI of a body with these fields."""
    signer = SyntheticSigner(seed=1)
    examples = [paraph_json.to_document(signer.genuine(n)) for n in range(4)]
    examples = json.loads(json.dumps(examples), parse_float=lambda text: round(float(text), 2))
    picture = data_url(png(on_paper(signer.genuine(0), 200, 2).pixels))
    example = {SIGNATURE: examples[0], REFERENCES: examples[1:], DOCUMENT: picture}
    one = {
        "description": "paraph's JSON, signature_pad's toData(), a file's text, or a data URL",
        "anyOf": [{"type": "object"}, {"type": "array"}, {"type": "string"}],
    }
    file = {"type": "string", "format": "binary"}

    def schema(item: dict[str, Any]) -> dict[str, Any]:
        many = {"type": "array", "items": item, "minItems": 1, "maxItems": MAX_REFERENCES}
        held = {field: many if field == REFERENCES else item for field in fields}
        held["device"] = {"type": "string", "maxLength": MAX_NAME_LENGTH}
        return {"type": "object", "properties": held, "required": list(fields)}

    shown = {"synthetic": {"value": {field: example[field] for field in fields}}}
    content: dict[str, Any] = {
        "application/json": {"schema": schema(one), "examples": shown},
        "multipart/form-data": {"schema": schema(file)},
    }
    if REFERENCES not in fields:
        content["application/octet-stream"] = {"schema": file}
    return {"requestBody": {"required": True, "content": content}}


def _read(value: Any, source: str, hints: Hints) -> Signature:
    if isinstance(value, bytes):
        return parse(value, source, hints)
    with file_errors(source), np.errstate(all="ignore"):
        return adjusted(from_json(value, source, hints), hints)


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
