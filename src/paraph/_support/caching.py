"""Remembers what was computed from a signature, for as long as the signature lives."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from cachetools import cached

Key = TypeVar("Key")
Result = TypeVar("Result")


def per_signature(function: Callable[[Key], Result]) -> Callable[[Key], Result]:
    """An evaluation meets each signature many times. The result must not refer back to it."""
    return cached(WeakKeyDictionary(), key=lambda signature: signature)(function)
