"""Writes files whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from paraph.errors import ArgumentError, file_errors

PathLike = str | os.PathLike[str]


def write_text(text: str, path: PathLike, *, private: bool = False) -> None:
    write_bytes(text.encode(errors="backslashreplace"), path, private=private)


def write_bytes(data: bytes, path: PathLike, *, private: bool = False) -> None:
    with whole_file(path, private=private) as stream:
        stream.write(data)


@contextmanager
def whole_file(
    path: PathLike, *, private: bool = False, replace: bool = True
) -> Iterator[IO[bytes]]:
    """Write all of a file, or leave what was at `path` untouched, as also without `replace`.

    A `private` file is for its owner alone, and is on the disk before this returns.
    """
    file = as_path(path)
    with file_errors(str(file)):
        if file.exists() and not file.is_file():  # a pipe cannot be replaced
            with file.open("wb") as stream:
                yield stream
            return
        target = file.resolve()
        draft = target.with_name(f".paraph-{secrets.token_hex(8)}")
        try:
            with _named_when_whole(draft, 0o600 if private else 0o666) as stream:
                yield stream
                if private:
                    stream.flush()
                    os.fsync(stream.fileno())
            if target.exists() and not private:
                shutil.copymode(target, draft)
            if replace:
                draft.replace(target)
            else:
                with suppress(FileExistsError):
                    target.hardlink_to(draft)
            if private and os.name == "posix":
                folder = os.open(target.parent, os.O_RDONLY)
                os.fsync(folder)
                os.close(folder)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _named_when_whole(file: Path, mode: int) -> Iterator[IO[bytes]]:
    """On Linux, the file has no name until then, so a killed process leaves nothing behind."""
    try:
        unnamed = os.open(file.parent, os.O_TMPFILE | os.O_WRONLY, mode)
    except (AttributeError, OSError):
        file.touch(mode, exist_ok=False)
        with file.open("wb") as stream:
            yield stream
        return
    with os.fdopen(unnamed, "wb") as stream:
        yield stream
        stream.flush()
        # With a folder's descriptor, Python follows the link. The path is absolute, so any serves.
        os.link(f"/proc/self/fd/{unnamed}", file, src_dir_fd=unnamed)


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise ArgumentError("a path cannot hold a null character")
    return Path(path)
