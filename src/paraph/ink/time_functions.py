"""The signals that describe how the pen moved, free of position and units."""

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.caching import per_signature
from paraph.ink.channels import channels_of
from paraph.ink.filters import DIFFERENCE, SMOOTHING, VELOCITY, filtered
from paraph.ink.resampling import Samples
from paraph.signature import Trajectory

NAMES = (
    "vx",
    "vy",
    "speed",
    "direction",
    "cosine",
    "sine",
    "angular speed",
    "tangential acceleration",
    "centripetal acceleration",
    "total acceleration",
    "log radius",
    "pressure",
)

# Keeps the radius finite where the pen rests or runs straight.
_RADIUS_SOFTENING = 0.1
_DECIMALS = 7


@per_signature
def time_functions(signature: Trajectory) -> Floats:
    """The signals in `NAMES` as [sample, signal], each standardised within the signature.

    The last column is left out if the signature has no pressure.
    """
    samples, has_pressure = Samples(signature), channels_of(signature).pressure
    x, y = samples.x, samples.y
    size = max(np.ptp(x), np.ptp(y)) or 1.0
    # Rounding, and adding 0 to clear the sign of -0, gives a resting pen one fixed direction.
    vx, vy = (filtered((axis - axis[0]) / size, VELOCITY).round(_DECIMALS) + 0.0 for axis in (x, y))
    speed = np.sqrt(vx * vx + vy * vy)
    direction = np.arctan2(vx, vy)  # clockwise from straight up
    turns = np.zeros(len(x) + 1)
    turns[1:-1] = np.pi - np.abs(np.pi - np.abs(direction[1:] - direction[:-1]))
    angular_speed = (turns[1:] + turns[:-1]) / 2
    tangential = filtered(speed, DIFFERENCE)
    centripetal = speed * angular_speed
    signals = np.array(
        [
            vx,
            vy,
            speed,
            direction,
            np.cos(direction),
            np.sin(direction),
            angular_speed,
            tangential,
            centripetal,
            np.sqrt(tangential * tangential + centripetal * centripetal),
            np.log((_relative(speed) + _RADIUS_SOFTENING) / (angular_speed + _RADIUS_SOFTENING)),
            *([filtered(_relative(samples.pressure), SMOOTHING)] if has_pressure else []),
        ]
    )
    signals -= signals.mean(axis=1, keepdims=True)
    spread = np.sqrt((signals * signals).mean(axis=1, keepdims=True))
    signals /= np.maximum(spread, 10.0**-_DECIMALS)
    standardised = np.ascontiguousarray(signals.T)
    standardised.flags.writeable = False
    return standardised


def _relative(signal: Floats) -> Floats:
    return signal / (float(np.abs(signal).mean()) or 1.0)
