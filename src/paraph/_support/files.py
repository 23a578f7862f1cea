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


def write_text(text: str, path: PathLike) -> None:
    write_bytes(text.encode(errors="backslashreplace"), path)


def write_bytes(data: bytes, path: PathLike) -> None:
    with whole_file(path) as stream:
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
            draft.touch(0o600 if private else 0o666, exist_ok=False)
            with draft.open("wb") as stream:
                if target.exists() and not private:
                    shutil.copymode(target, draft)
                yield stream
                if private:
                    stream.flush()
                    os.fsync(stream.fileno())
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


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise ArgumentError("a path cannot hold a null character")
    return Path(path)
