"""Changes to a signature that a device or a user might make."""

from dataclasses import replace

import numpy as np

from paraph import Trajectory
from paraph.simulation.devices import sampled_at


def turned(signature: Trajectory, degrees: float) -> Trajectory:
    places = signature.places * np.exp(1j * np.radians(degrees))
    return replace(signature, x=places.real, y=places.imag)


def resampled_by_stroke(signature: Trajectory, rate: float) -> Trajectory:
    """As a device would: it also reports where each stroke begins and ends."""
    t = np.maximum.accumulate(signature.t)
    at, down = [], []
    for stroke in signature.strokes:
        begin, end = t[stroke[[0, -1]]]
        own = [*np.arange(begin, end, 1 / rate), end]
        at += [begin, *own]
        down += [False] + [True] * len(own)
    return sampled_at(signature, np.array(at), np.array(down))


def without(signature: Trajectory, *names: str) -> Trajectory:
    return replace(signature, **dict.fromkeys(names))
