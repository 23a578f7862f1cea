"""The files in a folder or a zip, behind one interface."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from paraph.errors import CorpusError, FileError, file_errors
from paraph.formats.hints import Hints
from paraph.formats.reading import content, parse
from paraph.limits import MAX_CORPUS_BYTES
from paraph.signature import Signature

# What file managers leave behind, besides names that start with a dot.
_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError)


class Archive(NamedTuple):
    """`paths` are relative, with forward slashes."""

    paths: list[str]
    open: Callable[[str], IO[bytes]]

    def read(self, path: str, hints: Hints) -> Signature:
        return parse(self.content(path), path, hints)

    def content(self, path: str) -> bytes:
        with file_errors(path):
            try:
                with self.open(path) as stream:
                    return content(stream)
            except _ZIP_DAMAGE:
                raise FileError("the zip is damaged here") from None


@contextmanager
def open_archive(root: Path) -> Iterator[Archive]:
    if root.is_dir():
        yield Archive(list(_walk(root, "")), lambda path: (root / path).open("rb"))
        return
    try:
        packed = zipfile.ZipFile(root)
    except (*_ZIP_DAMAGE, NotImplementedError):
        raise CorpusError("neither a folder nor a complete zip file") from None

    def open_member(path: str) -> IO[bytes]:
        try:
            return packed.open(members[path])
        except KeyError:
            raise FileError("no such file in the zip") from None
        except RuntimeError:
            raise FileError("encrypted, or packed by an unknown method; unpack the zip") from None

    with packed:
        if sum(member.file_size for member in packed.infolist()) > MAX_CORPUS_BYTES:
            raise CorpusError(f"unpacks to more than the limit of {MAX_CORPUS_BYTES >> 30} GiB")
        members = {member.filename.replace("\\", "/"): member for member in packed.infolist()}
        paths = [
            path
            for path in members
            if not path.endswith("/") and not any(map(_is_litter, path.split("/")))
        ]
        yield Archive(paths, open_member)


def _walk(folder: Path, prefix: str, above: tuple[Path, ...] = ()) -> Iterator[str]:
    """Follows links, as corpora are often put together from them, but not round in circles."""
    if (real := folder.resolve()) in above:
        return
    with file_errors(str(folder)), os.scandir(folder) as listing:
        entries = [entry for entry in listing if not _is_litter(entry.name)]
    for entry in entries:
        if entry.is_dir():
            yield from _walk(Path(entry), f"{prefix}{entry.name}/", (*above, real))
        else:
            yield prefix + entry.name


def _is_litter(name: str) -> bool:
    return (name.startswith(".") and name != ".") or name.lower() in _LITTER
