"""Tells from a file's place in a corpus whose signature it is, and whether it is genuine."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from paraph.errors import ArgumentError, CorpusError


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


def _described(layout: str) -> tuple[str, Callable[[re.Match[str]], Label]]:
    """A layout in the user's notation, as a regular expression and the label of a match."""
    named: set[str] = set()

    def translated(token: re.Match[str]) -> str:
        name, width, genuine, forged = token.group("name", "width", "genuine", "forged")
        if genuine is not None:
            named.add(group := f"genuine{len(named)}")
            sides = (_TOKEN.sub(translated, side) for side in (genuine, forged))
            return "(?:(?P<{}>{})|{})".format(group, *sides)
        if name is None:
            return {"*": "[^/]*", "?": "[^/]"}.get(token[0]) or re.escape(token[0])
        if name not in ("writer", "signer"):
            return f"[^/]{{{width}}}" if width else "[^/]+?"
        if name in named:
            return f"(?P={name})"
        named.add(name)
        return f"(?P<{name}>[^/]{f'{{{width}}}' if width else '+?'})"

    def label(found: re.Match[str]) -> Label:
        parts = found.groupdict()
        is_own = parts.get("signer", parts["writer"]) == parts["writer"]
        return Label(parts["writer"], is_own and None not in parts.values())

    pattern = _TOKEN.sub(translated, layout.replace("\\", "/"))
    if "writer" not in named or len(named) < 2:
        raise ArgumentError(
            "a layout needs {writer}, and either {GENUINE|FORGED} or {signer} to tell forgeries, "
            "as in {writer}/{real|fake}_*.png"
        )
    return f"(?:.*/)?{pattern}", label


_TOKEN = re.compile(
    r"\{(?P<name>\w+)(:(?P<width>[0-9]{1,3}))?\}|\{(?P<genuine>[^{}|]*)\|(?P<forged>[^{}|]*)\}|."
)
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
    _Layout("susig", *_described("{GENUINE/SESSION*|FORGERY}/{writer}_*_*.sig")),
    _Layout("sigcomp2011-online", *_described("Online {Genuine/|Forgeries/????}{writer:3}_*.hwr")),
    _Layout(
        "sigcomp2011-offline", *_described("Offline {Genuine/|Forgeries/????}{writer:3}_*.png")
    ),
    _Layout(
        "sigwicomp2013-japanese",
        r"(?:.*/)?(genuine|forged)/(\d+)/[^/]+\.hwr",
        lambda found: Label(found[2], found[1].lower() == "genuine"),
        unique_names=False,
    ),
)


def label_files(paths: Iterable[str], described: str | None = None) -> tuple[str, dict[str, Label]]:
    """The layout's name, and a label for each path that fits it, in the order of writing."""
    ordered = sorted(paths, key=_natural)
    own = described and _Layout("folders", *_described(described), unique_names=False)
    fitting: dict[_Layout, dict[str, Label]] = defaultdict(dict)
    for path in ordered:
        for layout in [own] if own else _LAYOUTS:
            if found := re.fullmatch(layout.pattern, path, re.IGNORECASE | re.DOTALL):
                fitting[layout][path] = layout.label(found)
                break
    if not own and len(paired := _in_paired_folders(ordered)) > sum(map(len, fitting.values())):
        return "folders", _without_common_folders(paired)
    if own and not fitting:
        raise CorpusError("no file fits the layout" + "".join(f"; one is {p}" for p in ordered[:1]))
    if not fitting:
        raise CorpusError(
            "no signatures in a known layout; expected WRITER/genuine/* and WRITER/forged/*, "
            "WRITER/* and WRITER_forg/*, or a public corpus as published; or give `layout`"
        )
    if len(fitting) > 1:
        examples = " and ".join(next(iter(labels)) for labels in fitting.values())
        raise CorpusError(f"holds more than one corpus, such as {examples}; give one at a time")

    ((layout, labels),) = fitting.items()
    if layout.unique_names:
        _refuse_repeats(labels)
    return layout.name, _without_common_folders(labels)


def _in_paired_folders(paths: list[str]) -> dict[str, Label]:
    """Kaggle's usual layout: the folders WRITER and WRITER_forg, side by side."""
    folders = {path: PurePosixPath(path).parent for path in paths}
    parents = {each.parent for each in folders.values() if each.name.lower().endswith("_forg")}
    labels = {
        path: Label(
            re.sub("(?i)_forg$", "", str(folder)), not folder.name.lower().endswith("_forg")
        )
        for path, folder in folders.items()
        if folder.name and folder.parent in parents
    }
    # Its `test` folder repeats writers of `train`, who would then count as each other's strangers.
    _refuse_repeats(sorted({label.writer for label in labels.values()}))
    return labels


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
