"""Tells a file's format from its content, and hands it to that format's reader."""

import base64
import binascii
import re
from typing import Any

from paraph.errors import FileError, NoSignatureError
from paraph.formats import (
    browser,
    iso19794,
    jsignature,
    json_text,
    named_table,
    paraph_json,
    sigcomp2009,
    sigwicomp2013,
    svc2004,
    topaz,
)
from paraph.formats.hints import Hints
from paraph.formats.table import parse_table, require_few_rows
from paraph.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES
from paraph.signature import Signature, Trajectory

_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM....\0\0\0\0|RIFF....WEBP|GIF8|%PDF|....ftyp",
    re.DOTALL,
)
_DATA_URL = re.compile(rb"data:[\w/.+-]{1,80};base64,")
# What a browser gives for a canvas of no size.
_EMPTY_CANVAS = b"data:,"
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{16}")
_JSON_START = re.compile(rb'\{|\[\s*+[\[\]{"]|"[^"\n]*+"$')
_BOM = "\ufeff".encode()
_CORPUS_TABLES = (svc2004, sigcomp2009, sigwicomp2013)


def is_image(data: bytes) -> bool:
    return bool(_IMAGE.match(data))


def from_bytes(data: bytes, source: str | None, hints: Hints) -> Signature:
    limit = MAX_IMAGE_BYTES if is_image(data) else MAX_FILE_BYTES
    if len(data) > limit:
        raise FileError(f"the file is past the limit of {limit >> 20} MiB")
    if is_image(data):
        from paraph.formats import images  # pen signatures need not wait for Pillow

        return images.ImageFile(data, source, hints)
    if iso19794.fits(data):
        return iso19794.loads(data, source)

    body = data.removeprefix(_BOM).strip()
    if not body:
        raise FileError("the file is empty", line=1)
    if body.startswith(b"<"):
        from paraph.formats import inkml

        return inkml.loads(body, source, hints)
    if _JSON_START.match(body):
        json_text.require_few_values(data)
        text = _text(data)
        return from_json(json_text.decode(text), source, hints, text)
    if body == _EMPTY_CANVAS:
        raise NoSignatureError("the data URL is empty, so there is no signature")
    if _is_base64_image(body):
        return from_bytes(unwrapped(body), source, hints)
    if url := _DATA_URL.match(body):
        return from_bytes(unwrapped(body[url.end() :]), source, hints)
    if found := jsignature.BASE30.fullmatch(body):
        return jsignature.from_base30(found[1], source)
    if topaz.HEX.fullmatch(body) and b" " not in body[:40]:
        return topaz.loads(body, source)
    require_few_rows(data)
    text = _text(data)
    return named_table.loads(text, source, hints) or _from_corpus_table(text, source)


def _is_base64_image(body: bytes) -> bool:
    start = _BASE64.match(body)
    return start is not None and is_image(base64.b64decode(start[0]))


def from_json(document: Any, source: str | None, hints: Hints, text: str = "") -> Signature:
    """From what `json_text.decode` gives. The `text` lets errors name a line."""
    if isinstance(document, list) and document[:1] == [jsignature.MEDIA_TYPE]:
        document = document[-1]
    if isinstance(document, str):
        return from_bytes(document.encode(errors="replace"), source, hints)
    if isinstance(document, dict):
        return paraph_json.from_document(document, source, text)
    if not isinstance(document, list):
        raise FileError("the JSON holds no signature")
    first = document[0] if document else []
    if not isinstance(first, dict) or "points" in first:
        return browser.from_signature_pad(document, source, hints)
    if isinstance(first.get("x"), list):
        return jsignature.from_native(document, source)
    return browser.from_events(document, source, hints)


def unwrapped(encoded: bytes) -> bytes:
    try:
        data = base64.b64decode(encoded)
    except binascii.Error:
        raise FileError("the base64 is truncated or damaged") from None
    if _DATA_URL.search(data, 0, 200):
        raise FileError("the data URL holds another")
    return data


def _from_corpus_table(text: str, source: str | None) -> Trajectory:
    table = parse_table(text, source)
    for corpus in _CORPUS_TABLES:
        if corpus.fits(table):
            signature: Trajectory = corpus.convert(table)
            return signature
    raise FileError(
        f"{table.width} columns without names fit no known format, and need a header such as "
        "x,y,time_ms; or give `columns`",
        line=table.line_of(0),
    )


def _text(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError(
            "neither an image nor UTF-8 text; save pen data as UTF-8",
            line=data.count(b"\n", 0, error.start) + 1,
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
