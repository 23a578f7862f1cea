"""A signature as a fixed number of frames, each with the mean of every feature."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph.ink.channels import Channels
from paraph.ink.filters import DIFFERENCE, VELOCITY, filtered
from paraph.ink.resampling import Samples
from paraph.ink.timing import RATE
from paraph.signature import Trajectory

FRAMES = 60
PAPER_FEATURES = ("velocity", "acceleration", "azimuth", "altitude", "pressure")
# Which way the pen moves and whether it is in the air, which together describe virtual strokes.
ADDED_FEATURES = ("rightward", "upward", "contact")


class Frames(NamedTuple):
    """`features` has those that the channels allow. Angles are in radians."""

    features: dict[str, Floats]
    seconds: float


def to_frames(signature: Trajectory, channels: Channels, *, virtual_strokes: bool) -> Frames:
    """With `virtual_strokes`, the frames cover the pen's way through the air as well as the ink."""
    samples = Samples(signature)
    contact = samples.contact
    covered = slice(None) if virtual_strokes else samples.ink

    def means(signal: Floats) -> Floats:
        sums = np.append(0, signal[covered].cumsum())
        edges = np.linspace(0, len(sums) - 1, FRAMES + 1)
        return np.asarray(np.diff(np.interp(edges, np.arange(len(sums)), sums)) / edges[1])

    def unit(signal: Floats) -> float:
        return 1.0 if channels.device else float(np.abs(signal).mean()) or 1.0

    vx, vy = (filtered(axis - axis[0], VELOCITY) for axis in (samples.x, samples.y))
    speed = np.hypot(vx, vy)
    signals = {
        "velocity": speed,
        "acceleration": np.hypot(filtered(vx, DIFFERENCE), filtered(vy, DIFFERENCE)),
        "rightward": vx,
        "upward": vy,
    }
    features = {name: means(signal) / unit(speed) for name, signal in signals.items()}
    features["contact"] = means(contact.astype(float)).round(9)
    if channels.pressure:
        features["pressure"] = means(samples.pressure) / unit(samples.pressure)
    if channels.tilt:
        tilt = samples.tilt
        east, north = means(tilt.real), means(tilt.imag)
        features["azimuth"] = np.arctan2(north, east)
        features["altitude"] = np.arccos(np.minimum(np.hypot(east, north), 1))
    return Frames(features, len(contact) / RATE)
