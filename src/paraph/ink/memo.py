"""Remembers what was computed from a signature, for as long as the signature lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from paraph.signature import Trajectory

Result = TypeVar("Result")


def per_signature(function: Callable[[Trajectory], Result]) -> Callable[[Trajectory], Result]:
    """An evaluation meets each signature many times. The result must not refer back to it."""
    results: WeakKeyDictionary[Trajectory, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembering(signature: Trajectory) -> Result:
        if signature not in results:
            results[signature] = function(signature)
        return results[signature]

    return remembering
