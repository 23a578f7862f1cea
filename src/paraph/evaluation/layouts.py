"""Tells from a file's place in a corpus whose signature it is, and whether it is genuine."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from paraph.errors import CorpusError


class Label(NamedTuple):
    writer: str
    genuine: bool


class _Layout(NamedTuple):
    name: str
    pattern: str
    label: Callable[[re.Match[str]], Label]
    # Owners name each file once, so a second file of that name is a second corpus, or a copy.
    unique_names: bool = True


def _svc2004(found: re.Match[str]) -> Label:
    return Label(found[1], int(found[2]) <= 20)


def _sigcomp2009(found: re.Match[str]) -> Label:
    return Label(found[2], found[1] == found[2])


_IMAGE = r"\.(?:png|jpe?g|tiff?|bmp|webp)"
# The first layout that fits a file counts, so published files may lie in a user's own folders.
_LAYOUTS = (
    _Layout(
        "folders",
        r"(?:(.+)/)?(genuine|forged)/[^/]+",
        lambda found: Label(found[1] or "", found[2].lower() == "genuine"),
        unique_names=False,
    ),
    _Layout("svc2004", r"(?:.*/)?U(\d+)S(\d{1,9})\.txt", _svc2004),
    _Layout("svc2004-sample", r"(?:.*/)?USER(\d+)_(\d{1,9})\.txt", _svc2004),
    _Layout(
        "sigcomp2009-online",
        r"(?:.*/)?NFI-(\d{3})\d{2}(\d{3})\.hwr",
        _sigcomp2009,
    ),
    _Layout("sigcomp2009-offline", rf"(?:.*/)?NFI-(\d{{3}})\d\d(\d{{3}}){_IMAGE}", _sigcomp2009),
    _Layout(
        "cedar",
        rf"(?:.*/)?(original|forgeries)_(\d+)_\d+{_IMAGE}",
        lambda found: Label(found[2], found[1].lower() == "original"),
    ),
    _Layout(
        "bhsig260",
        rf"(?:.*/)?[BH]-S-(\d+)-([GF])-\d+{_IMAGE}",
        lambda found: Label(found[1], found[2].upper() == "G"),
    ),
    _Layout(
        "sigwicomp2013-japanese",
        r"(?:.*/)?(genuine|forged)/(\d+)/[^/]+\.hwr",
        lambda found: Label(found[2], found[1].lower() == "genuine"),
        unique_names=False,
    ),
)


def label_files(paths: Iterable[str]) -> tuple[str, dict[str, Label]]:
    """The layout's name, and a label for each path that fits it, in the order of writing."""
    fitting: dict[_Layout, dict[str, Label]] = defaultdict(dict)
    for path in sorted(paths, key=_natural):
        for layout in _LAYOUTS:
            if found := re.fullmatch(layout.pattern, path, re.IGNORECASE | re.DOTALL):
                fitting[layout][path] = layout.label(found)
                break
    if not fitting:
        raise CorpusError(
            "no signatures in a known layout; expected WRITER/genuine/* and WRITER/forged/*, or "
            "SVC2004, SigComp2009, SigWiComp2013, CEDAR or BHSig260 as published"
        )
    if len(fitting) > 1:
        examples = " and ".join(next(iter(labels)) for labels in fitting.values())
        raise CorpusError(f"holds more than one corpus, such as {examples}; give one at a time")

    ((layout, labels),) = fitting.items()
    if layout.unique_names:
        _refuse_repeats(labels)
    return layout.name, _without_common_folders(labels)


def _natural(path: str) -> tuple[list[int | str], str]:
    """Puts 2 before 10."""
    parts = re.split(r"([0-9]{1,30})", path.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path


def _refuse_repeats(paths: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for path in paths:
        earlier = seen.setdefault(path.rpartition("/")[2].casefold(), path)
        if earlier != path:
            raise CorpusError(f"holds both {earlier} and {path}; give one corpus at a time")


def _without_common_folders(labels: dict[str, Label]) -> dict[str, Label]:
    """A zip often wraps the writers' folders in one more, which is no part of their names."""
    parents = {label.writer.rpartition("/")[0] for label in labels.values()}
    if len(parents) > 1:
        return labels
    return {
        path: Label(label.writer.rpartition("/")[2] or "writer", label.genuine)
        for path, label in labels.items()
    }
