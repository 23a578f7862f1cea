"""Checks that what a caller passes is a signature."""

from collections.abc import Iterable

from paraph.errors import ArgumentError
from paraph.formats.arrays import from_table, is_table
from paraph.formats.hints import Hints
from paraph.signature import Signature


def as_signature(value: object, name: str) -> Signature:
    """A signature as it is, or one from an array or a data frame that needs no hints."""
    if isinstance(value, Signature):
        return value
    if not is_table(value):
        raise ArgumentError(
            f"{name} must be a signature, such as paraph.read gives, not {type(value).__name__}"
        )
    return from_table(value, Hints())


def signature_list(values: Iterable[object], name: str) -> list[Signature]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must be a list of signatures, not {type(values).__name__}")
    return [as_signature(value, f"{name}[{index}]") for index, value in enumerate(values)]
