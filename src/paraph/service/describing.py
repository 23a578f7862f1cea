"""The OpenAPI of the bodies that hold signatures. FastAPI does not read those, so cannot tell."""

from functools import cache
from typing import Any

import numpy as np

from paraph.ink.rendering import on_paper
from paraph.limits import MAX_NAME_LENGTH, MAX_REFERENCES
from paraph.service.bodies import DOCUMENT, REFERENCES
from paraph.signature.scan import data_url, png
from paraph.simulation.devices import resampled
from paraph.simulation.signers import SyntheticSigner

Schema = dict[str, Any]

_NUMBER, _FILE = {"type": "number"}, {"type": "string", "format": "binary"}
_EXAMPLE_RATE = 30


def _list(item: Schema, description: str | None = None) -> Schema:
    return {"type": "array", "items": item} | ({"description": description} if description else {})


def _object(required: Schema, optional: Schema, *, closed: bool = False) -> Schema:
    shape = {"type": "object", "properties": required | optional, "required": list(required)}
    return shape | ({"additionalProperties": False} if closed else {})


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


_DEVICE = {"type": "string", "maxLength": MAX_NAME_LENGTH, "description": "What captured it."}
SCHEMAS: dict[str, Schema] = {
    "PenSignature": _object(
        {
            # A constant would refuse JSON that TypeScript has imported, whose types are wide.
            "format": {"type": "string", "pattern": "^paraph$", "description": 'Always "paraph".'},
            "version": {"type": "integer", "minimum": 1, "maximum": 1},
            "x": _list(_NUMBER),
            "y": _list(_NUMBER, "It points up."),
        },
        {
            "t": _list(_NUMBER, "In seconds."),
            "pen_down": _list({"type": ["boolean", "integer"]}),
            "pressure": _list(_NUMBER),
            "azimuth": _list(_NUMBER, "In degrees."),
            "altitude": _list(_NUMBER, "In degrees."),
            "device": _DEVICE,
        },
        closed=True,
    ),
    "SignaturePadData": _list(
        _object(
            {
                "points": _list(
                    _object({"x": _NUMBER, "y": _NUMBER}, {"time": _NUMBER, "pressure": _NUMBER})
                )
            },
            {},
        ),
        "What signature_pad's toData() gives.",
    ),
    "PointerEvents": _list(
        _object(
            {"type": {"type": "string"}},
            dict.fromkeys(("offsetX", "offsetY", "timeStamp", "pressure", "buttons"), _NUMBER),
        )
    ),
    "Signature": {
        "anyOf": [
            *map(_named, ("PenSignature", "SignaturePadData", "PointerEvents")),
            {"type": "string", "description": "The text of a file, or a picture as a data URL."},
        ]
    },
}


def described(**examples: int | range) -> Schema:
    """A body with these fields. Each example is given by the numbers of synthetic signings."""

    def fields(item: Schema) -> Schema:
        many = _list(item) | {"minItems": 1, "maxItems": MAX_REFERENCES}
        return {field: many if field == REFERENCES else item for field in examples}

    shown = {
        field: list(map(_table, n))
        if isinstance(n, range)
        else _picture(n)
        if field == DOCUMENT
        else _table(n)
        for field, n in examples.items()
    }
    content = {
        "application/json": {
            "schema": _object(fields(_named("Signature")), {"device": _DEVICE}, closed=True),
            "examples": {"synthetic": {"value": shown}},
        },
        # Swagger UI would fill in an optional field by itself, so `device` is left to the query.
        "multipart/form-data": {"schema": _object(fields(_FILE), {})},
    }
    if REFERENCES not in examples:
        content["application/octet-stream"] = {"schema": _FILE}
    return {"requestBody": {"required": True, "content": content}}


def either(*bodies: Schema) -> Schema:
    """A body in JSON that is one of these."""
    forms = [each["requestBody"]["content"]["application/json"] for each in bodies]
    merged = forms[0] | {"schema": {"anyOf": [each["schema"] for each in forms]}}
    return {"requestBody": {"required": True, "content": {"application/json": merged}}}


@cache
def _table(number: int) -> str:
    """As the text of a CSV file, which takes one line of the example."""
    signature = resampled(SyntheticSigner(seed=1).genuine(number), _EXAMPLE_RATE)
    assert signature.t is not None
    scale = 999 / np.ptp(signature.x)
    x, y = ((axis - axis.min()) * scale for axis in (signature.x, signature.y))
    rows = np.column_stack([x, y, 1000 * signature.t, signature.pen_down]).round().astype(int)
    return "\n".join(["x,y,time_ms,pen_down", *(",".join(map(str, row)) for row in rows)])


def _picture(number: int) -> str:
    drawn = on_paper(SyntheticSigner(seed=1).genuine(number), 200, 2)
    return data_url(png((drawn.pixels > 127).astype(np.uint8) * 255))
