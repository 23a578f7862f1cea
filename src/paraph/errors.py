"""The errors that input can cause. No message holds a signature's values."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from numbers import Integral
from types import ModuleType
from typing import Any

_REMEDY = re.compile(r"(; [^;`]*)(`\w+`(?: or `\w+`)*)$")


class ParaphError(Exception):
    """The root of every error that input can cause.

    `cause` says what is wrong. `source` names the file and `line` counts from 1, where known.
    """

    def __init__(self, cause: str, *, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.line = line

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses take other arguments than they keep, so `__init__` is not run again.
        return type(self).__new__, (type(self), *self.args), vars(self)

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

    def __init__(
        self,
        cause: str,
        *,
        source: str | None = None,
        channel: str | None = None,
        point: int | None = None,
    ) -> None:
        super().__init__(cause, source=source)
        self.channel = channel
        self.point = point


class NoSignatureError(SignatureError):
    """A picture or a document holds no signature."""


class EnrolmentError(ParaphError):
    """The references cannot make a template."""


class UnsignedReferenceError(EnrolmentError, NoSignatureError):
    """A picture that was given as a reference holds no signature."""


class CorpusError(ParaphError):
    """A corpus has no known layout, or too little in it to evaluate."""


class ArgumentError(ParaphError, ValueError):
    """An argument is of the wrong kind or out of range."""


class StoreError(ParaphError):
    """The store cannot be opened, read or written, or its key is missing or wrong."""


class UnknownSignerError(ParaphError, LookupError):
    """No signer has this id."""

    def __init__(self, signer: str) -> None:
        super().__init__("is not enrolled", source=f"signer {signer}")


class UnknownReferenceError(ParaphError, LookupError):
    """The signer has no reference with this id."""


class NotFoundError(ParaphError, LookupError):
    """There is no such review case, signing link or API key."""


class ConflictError(ParaphError):
    """Something exists or was done already, or an idempotency key was used for another request."""


class LockedOutError(ParaphError):
    """The signer was rejected too often. `retry_after` has the seconds to wait."""

    def __init__(self, signer: str, retry_after: int) -> None:
        cause = f"was rejected too many times in a row; try again in {retry_after} seconds"
        super().__init__(cause, source=f"signer {signer}")
        self.retry_after = retry_after


class ClusterError(ParaphError):
    """The Dask cluster cannot be reached, or cannot do the work."""


class MissingExtraError(ParaphError):
    """The job needs one of paraph's extras. The message gives the command that installs it."""


def import_extra(module: str, extra: str, job: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise MissingExtraError(
            f"{job} needs an extra; in paraph's folder, run: pip install '.[{extra}]'"
        ) from None


def with_remedies(message: str, spellings: Mapping[str, str]) -> str:
    """An error's message for an interface whose options have these `spellings`.

    A remedy is a message's last clause, if that ends in keywords such as "`add` or `replace`".
    Keywords that the interface lacks are left out, and the whole clause if it lacks all.

    >>> with_remedies("exists; give `add` or `replace`", {"replace": "--replace"})
    'exists; give --replace'
    >>> with_remedies("exists; give `add` or `replace`", {})
    'exists'
    """
    if not (remedy := _REMEDY.search(message)):
        return message
    offered = [spellings[name] for name in re.findall(r"`(\w+)`", remedy[2]) if name in spellings]
    return message[: remedy.start()] + (remedy[1] + " or ".join(offered) if offered else "")


def require_whole(name: str, value: object, least: int = 0) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")


@contextmanager
def file_errors(source: str | None) -> Iterator[None]:
    """Put the file's name on errors raised inside, the operating system's included."""
    try:
        yield
    except ParaphError as error:
        error.source = error.source or source
        raise
    except OSError as error:
        raise FileError((error.strerror or str(error)).lower(), source=source) from None
