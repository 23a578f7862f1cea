"""Remembers what was computed from a signature, for as long as the signature lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Key = TypeVar("Key")
Result = TypeVar("Result")

# One weak reference serves all functions, as making and dropping one is slow.
_known: WeakKeyDictionary[Any, dict[object, Any]] = WeakKeyDictionary()


def per_signature(function: Callable[[Key], Result]) -> Callable[[Key], Result]:
    """An evaluation meets each signature many times. The result must not refer back to it."""

    @wraps(function)
    def remembered(signature: Key) -> Result:
        results: dict[object, Result] = _known.get(signature) or _known.setdefault(signature, {})
        if function not in results:
            results[function] = function(signature)
        return results[function]

    return remembered
