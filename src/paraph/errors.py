"""The errors that input can cause. No message holds a signature's values."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral


class ParaphError(Exception):
    """The root of every error that input can cause.

    `cause` says what is wrong. `source` names the file and `line` counts from 1, where known.
    """

    def __init__(self, cause: str, *, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        line = None if self.line is None else f"line {self.line}"
        place = ", ".join(part for part in (self.source, line) if part)
        return f"{place}: {self.cause}" if place else self.cause


class FileError(ParaphError):
    """A file cannot be read or written, or does not hold what its format requires."""


class SignatureError(ParaphError, ValueError):
    """The values given do not make a signature.

    `channel` names the array at fault and `point` is the index in it, where known.
    """

    def __init__(self, cause: str, *, channel: str | None = None, point: int | None = None) -> None:
        super().__init__(cause)
        self.channel = channel
        self.point = point


class EnrolmentError(ParaphError):
    """The references cannot make a template."""


class CorpusError(ParaphError):
    """A corpus has no known layout, or too little in it to evaluate."""


class ArgumentError(ParaphError, ValueError):
    """An argument is of the wrong kind or out of range."""


def require_whole(name: str, value: object, least: int = 0) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")


@contextmanager
def file_errors(source: str) -> Iterator[None]:
    """Put the file's name on errors raised inside, the operating system's included."""
    try:
        yield
    except ParaphError as error:
        error.source = error.source or source
        raise
    except OSError as error:
        raise FileError((error.strerror or str(error)).lower(), source=source) from None
