"""The terms of the evidence, and the channels that each needs."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph._support.caching import per_signature
from paraph._support.compiling import short_kernel
from paraph.ink.channels import Channels, channels_of, inked_range
from paraph.signature import Trajectory

# What a query and the references may share. The calibration has an entry for each.
CASES = [Channels._make(case) for case in product(*[(False, True)] * 3, (None, "same"))]
# Each term of the evidence, with the channels that it needs. More always speaks for a forgery.
TERMS = {
    "movement": (),
    "layout": (),
    "pressure pattern": ("pressure",),
    "pressure change": ("pressure",),
    "pressure level": ("pressure", "device"),
    "tilt": ("tilt",),
    "nearest reference": (),
    "size": ("device",),
    "unusual movement": (),
    "shape of slow writing": ("time",),
    "foreign layout": (),
    "pauses": ("time",),
    "slowness of the signer": ("time",),
    "pace of the signer": ("time",),
    "unsteadiness of the signer": ("time",),
}
_MOST_SATURATED, _LEAST_PRESSURE_RANGE = 2 / 3, 0.05


@per_signature
def usable_channels(signature: Trajectory) -> Channels:
    """Pressure that mostly sits at its top, or hardly moves, tells contact, not force."""
    channels = channels_of(signature)
    if not channels.pressure or signature.pressure is None:
        return channels
    return channels._replace(pressure=_tells_force(signature.pressure, signature.pen_down))


@short_kernel
def _tells_force(pressure: Floats, down: Mask) -> bool:
    least, top = inked_range(pressure, down)
    saturated = inked = 0
    for i in range(len(down)):
        inked, saturated = inked + down[i], saturated + (down[i] and pressure[i] == top)
    return saturated <= _MOST_SATURATED * inked and top - least >= _LEAST_PRESSURE_RANGE * top


def offered_channels(references: Iterable[Trajectory]) -> Channels:
    return reduce(Channels.__and__, map(usable_channels, references))


@lru_cache(maxsize=256)
def case_of(channels: Channels) -> int:
    return CASES.index(channels._replace(device="same" if channels.device else None))


def terms_of(channels: Channels) -> Mask:
    """Which of `TERMS` these channels allow."""
    return np.array([all(getattr(channels, name) for name in needs) for needs in TERMS.values()])
