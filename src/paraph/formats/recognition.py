"""Tells a file's format from its content, and hands it to that format's reader."""

import base64
import binascii
import io
import re
from typing import Any

from paraph.errors import FileError, NoSignatureError
from paraph.formats import (
    browser,
    hwr,
    iso19794,
    jsignature,
    json_text,
    named_table,
    outlines,
    paraph_json,
    sigcomp2009,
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
_BASE64 = re.compile(rb"[A-Za-z0-9+/_-]{16}")
_ONLY_BASE64 = re.compile(rb"[A-Za-z0-9+/]{40}[A-Za-z0-9+/\r\n]*+=*")
_FSS = re.compile(rb"FS.{0,14}[\x00-\x08]", re.DOTALL)
_JSON_START = re.compile(rb'\{|\[\s*+[\[\]{"]|"[^"\n]*+"$')
_BOM = "\ufeff".encode()
_CORPUS_TABLES = (svc2004, sigcomp2009, hwr)


def is_image(data: bytes) -> bool:
    return bool(_IMAGE.match(data))


def from_bytes(data: bytes, source: str | None, hints: Hints) -> Signature:
    limit = MAX_IMAGE_BYTES if is_image(data) else MAX_FILE_BYTES
    if len(data) > limit:
        raise FileError(f"the file is past the limit of {limit >> 20} MiB")
    if is_image(data):
        from paraph.formats import images  # pen signatures need not wait for Pillow

        return images.ImageFile(data, source, hints)
    if _FSS.match(data):
        raise FileError("is Wacom's FSS, which is a closed format; export InkML or a PNG instead")
    if iso19794.fits(data):
        return iso19794.loads(data, source)

    body = data.removeprefix(_BOM).strip()
    if not body:
        raise FileError("the file is empty", line=1)
    if body.startswith(b"<"):
        return _from_xml(body, source, hints)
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
    if _ONLY_BASE64.fullmatch(body) and not body[:40].replace(b"\n", b"").isdigit():
        return from_bytes(unwrapped(body), source, hints)
    require_few_rows(data)
    text = _text(data)
    return named_table.loads(text, source, hints) or _from_corpus_table(text, source)


def _from_xml(body: bytes, source: str | None, hints: Hints) -> Trajectory:
    from paraph.formats import inkml, xml_text

    root = xml_text.parse(body)
    if root.tag == "svg":
        from paraph.formats import svg  # slow to import

        return svg.from_root(root, source)
    if root.tag.startswith("SignatureSignTimeSeries"):
        raise FileError(iso19794.UNREAD.format("the XML format"))
    if root.tag != "ink":
        raise FileError("the XML is neither InkML nor SVG, whose roots are <ink> and <svg>", line=1)
    return inkml.from_root(root, source, hints)


def _is_base64_image(body: bytes) -> bool:
    start = _BASE64.match(body)
    return start is not None and is_image(base64.b64decode(start[0], b"-_"))


def from_json(document: Any, source: str | None, hints: Hints, text: str = "") -> Signature:
    """From what `json_text.decode` gives. The `text` lets errors name a line."""
    if isinstance(document, list) and document[:1] in ([jsignature.MEDIA_TYPE], ["image/svg+xml"]):
        document = document[-1]
    if isinstance(document, str):
        return from_bytes(document.encode(errors="replace"), source, hints)
    if isinstance(document, dict):
        return paraph_json.from_document(document, source, text)
    if not isinstance(document, list):
        raise FileError("the JSON holds no signature")
    first = document[0] if document else []
    if outlines.is_flutter(first):
        return outlines.from_flutter(document, source)
    if not isinstance(first, dict) or "points" in first:
        return browser.from_signature_pad(document, source, hints)
    if "lx" in first:
        return outlines.from_segments(document, source)
    if isinstance(first.get("x"), list):
        return jsignature.from_native(document, source)
    return browser.from_events(document, source, hints)


def unwrapped(encoded: bytes) -> bytes:
    try:
        data = base64.b64decode(encoded + b"==", b"-_")
    except binascii.Error:
        raise FileError("the base64 is truncated or damaged") from None
    if _DATA_URL.search(data, 0, 200):
        raise FileError("the data URL holds a second data URL")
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
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
