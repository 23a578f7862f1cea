"""Pages with their signatures' boxes, labelled in the COCO format."""

import json
import posixpath
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.files import PathLike, as_path
from paraph.errors import CorpusError, file_errors
from paraph.evaluation import layouts
from paraph.evaluation.archive import Archive, open_archive

_LIKELY_NAMES = ("label", "annotation", "coco", "instances")


class LabelledPage(NamedTuple):
    """`boxes` has rows of left, top, right and bottom. `labels` has each box's whole entry."""

    path: str
    boxes: Floats
    labels: list[dict[str, Any]]


def is_labelled_pages(path: PathLike) -> bool:
    """Whether this is COCO's labels, or a zip or folder that holds them and is no corpus."""
    if (root := as_path(path)).suffix.lower() == ".json":
        return True
    with file_errors(str(path)), open_archive(root) as archive:
        try:
            layouts.label_files(archive.paths)
        except CorpusError:
            return bool(label_files(archive))
    return False


def label_files(archive: Archive) -> list[str]:
    """The files that are named as COCO's labels usually are."""
    return sorted(
        path
        for path in archive.paths
        if path.lower().endswith(".json")
        and any(word in posixpath.basename(path).lower() for word in _LIKELY_NAMES)
    )


def labelled_pages(archive: Archive, labels: str, category: str = "sig") -> list[LabelledPage]:
    """Of several categories, only those count whose names hold the word `category`."""
    with file_errors(labels):
        data = archive.content(labels)
        try:
            return _pages(json.loads(data), archive.paths, labels, category)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise CorpusError("expected COCO's JSON, with images, annotations and boxes") from None


def _pages(document: Any, paths: list[str], labels: str, category: str) -> list[LabelledPage]:
    categories = {each["id"]: each["name"].lower() for each in document.get("categories", ())}
    wanted = {number for number, name in categories.items() if category in name}
    if len(categories) > 1 and not wanted:
        raise CorpusError("has several categories, and none is named signature")
    by_image = defaultdict(list)
    for each in document["annotations"]:
        if not wanted or each["category_id"] in wanted:
            by_image[each["image_id"]].append(each)

    by_name = defaultdict(list)
    for path in paths:
        by_name[posixpath.basename(path)].append(path)
    pages = []
    for image in document["images"]:
        name, own = image["file_name"].replace("\\", "/"), by_image[image["id"]]
        # The pictures may lie beside the labels or in a folder near them.
        expected = posixpath.join(posixpath.dirname(labels), name)
        found = by_name[posixpath.basename(name)] or [expected]
        path = max(
            found, key=lambda p: (p.endswith(name), len(posixpath.commonprefix([p, expected])))
        )
        boxes = np.array([each["bbox"] for each in own], np.float64).reshape(len(own), 4)
        boxes[:, 2:] += boxes[:, :2]
        pages.append(LabelledPage(path, boxes, own))
    return pages
