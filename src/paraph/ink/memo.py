"""Remembers what was computed from a signature, for as long as the signature lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from paraph.signature import Signature

Kind = TypeVar("Kind", bound=Signature)
Result = TypeVar("Result")


def per_signature(function: Callable[[Kind], Result]) -> Callable[[Kind], Result]:
    """An evaluation meets each signature many times. The result must not refer back to it."""
    results: WeakKeyDictionary[Kind, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembering(signature: Kind) -> Result:
        if signature not in results:
            results[signature] = function(signature)
        return results[signature]

    return remembering
