"""XML as a tree without namespaces. Entities are refused, so none is ever expanded."""

from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from paraph.errors import FileError
from paraph.limits import MAX_NESTING, MAX_POINTS


def parse(data: bytes) -> Element:
    if data.count(b"<") + data.count(b"=") > MAX_POINTS:
        raise FileError(f"the XML is past the limit of {MAX_POINTS:,} tags and attributes")
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def refuse(cause: str) -> NoReturn:
        raise FileError(cause, line=parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_NESTING:
            refuse(f"the XML is nested past the limit of {MAX_NESTING} levels")
        builder.start(_local(tag), {_local(name): value for name, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = lambda *_: refuse("declares an XML entity, which is not expanded")
    parser.AttlistDeclHandler = lambda *_: refuse("has a DTD of its own, which is not applied")
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = f"truncated or invalid XML: {expat.ErrorString(error.code)}"
        raise FileError(cause, line=error.lineno) from None
    except (LookupError, ValueError):
        raise FileError("the XML is in an unknown encoding; save it as UTF-8", line=1) from None
    return builder.close()


def _local(name: str) -> str:
    return name.rpartition(":")[2]
