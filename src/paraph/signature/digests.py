"""Identifies a signature in logs and reports, without showing it."""

import hashlib

import numpy as np

from paraph.signature import CHANNELS, Scan, Signature


def digest(signature: Signature) -> str:
    """SHA-256, in hexadecimal: of a picture's file, or else of the pixels or the pen's values."""
    if isinstance(signature, Scan):
        return hashlib.sha256(signature.content).hexdigest()
    total = hashlib.sha256()
    for name in CHANNELS:
        if (values := getattr(signature, name)) is not None:
            total.update(name.encode() + np.asarray(values, "<f8").tobytes())
    return total.hexdigest()
