"""Names all that decides a method's scores, for the log and for resuming a batch."""

import hashlib
import sys

import numpy as np

import paraph
from paraph.verification import Method


def identity(method: Method) -> str:
    """A method without a `version` is known by a digest of its attributes."""
    version = getattr(method, "version", None) or f"{method.name}-{_digest(method)}"
    return f"{version}, paraph {paraph.__version__}"


def _digest(method: Method) -> str:
    attributes = {**vars(type(method)), **getattr(method, "__dict__", {})}
    settings = sorted(
        (name, value)
        for name, value in attributes.items()
        if not (name.startswith(("__", "_abc_")) or hasattr(value, "__get__"))
    )
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return hashlib.sha256(repr(settings).encode()).hexdigest()[:8]
