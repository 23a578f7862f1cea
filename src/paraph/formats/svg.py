"""The strokes of an SVG, as signature pads export them. They hold no time, and y points down."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import svgelements

from paraph.errors import FileError
from paraph.formats.outlines import from_pieces
from paraph.formats.strokes import require_points
from paraph.signature import Trajectory

_GROUPS, _NO_FILL = ("svg", "g", "a"), re.compile(r"""fill\W+(none|transparent)""")
_ALONG_A_CURVE = (0, 0.25, 0.5, 0.75, 1)
_NOT_STROKES = "the SVG holds filled outlines or a picture, not strokes; export a PNG instead"


def from_root(root: Element, source: str | None) -> Trajectory:
    drawn = list(_paths(root, "", may_be_filled=True))
    # Counting is far cheaper than parsing.
    require_points(-(-sum(len(re.findall(r"[0-9]+", data)) for data, _ in drawn) // 4))
    try:
        paths = [abs(svgelements.Path(data) * svgelements.Matrix(turn)) for data, turn in drawn]
        pieces = [
            _points(part)
            for path in paths
            for part in path
            if not isinstance(part, svgelements.Move)
        ]
    except (ValueError, TypeError, AttributeError, IndexError, ArithmeticError):
        raise FileError("a path of the SVG is damaged") from None
    return from_pieces(pieces, source)


def _paths(group: Element, transform: str, *, may_be_filled: bool) -> Iterator[tuple[str, str]]:
    """The data of each path, with the transforms around it."""
    transform += f" {group.get('transform', '')}"
    may_be_filled &= not _NO_FILL.search(str(group.attrib))
    data = _path_data(group)
    if group.tag == "image" or (may_be_filled and data.rstrip().endswith(("z", "Z"))):
        raise FileError(_NOT_STROKES)
    if data:
        yield data, transform
    for element in group if group.tag in _GROUPS else ():
        yield from _paths(element, transform, may_be_filled=may_be_filled)


def _path_data(element: Element) -> str:
    def place(x: str, y: str) -> str:
        return f"{element.get(x, '0')} {element.get(y, '0')}"

    match element.tag:
        case "path":
            return element.get("d", "")
        case "polyline" if element.get("points"):
            return f"M{element.get('points')}"
        case "line":
            return f"M{place('x1', 'y1')} {place('x2', 'y2')}"
        case "circle":  # a dot
            return f"M{place('cx', 'cy')} {place('cx', 'cy')}"
    return ""


def _points(part: svgelements.PathSegment) -> list[complex]:
    along = (0, 1) if isinstance(part, svgelements.Linear) else _ALONG_A_CURVE
    return [complex(*part.point(share)) for share in along]
