"""The signals that describe how the pen moved, free of position and units."""

import numpy as np
from numpy.typing import NDArray

from paraph.ink.memo import per_signature
from paraph.ink.resampling import resample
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

# A Gaussian of 1.2 samples takes out the tablet's rounding, which derivatives would amplify.
_BELL = np.exp(-0.5 * (np.arange(-4, 5) / 1.2) ** 2)
_SMOOTHING = _BELL / _BELL.sum()
_DIFFERENCE = np.array([0.5, 0, -0.5])
_VELOCITY = np.convolve(_SMOOTHING, _DIFFERENCE)
# Keeps the radius finite where the pen rests or runs straight.
_RADIUS_SOFTENING = 0.1
_DECIMALS = 7


@per_signature
def time_functions(signature: Trajectory) -> NDArray[np.float64]:
    """The signals in `NAMES` as [sample, signal], each standardised within the signature.

    The last column is left out if the signature has no pressure.
    """
    x, y, pressure = resample(signature)
    size = max(np.ptp(x), np.ptp(y)) or 1.0
    # Rounding, and adding 0 to clear the sign of -0, gives a resting pen one fixed direction.
    vx, vy = (_filter((axis - axis[0]) / size, _VELOCITY).round(_DECIMALS) + 0.0 for axis in (x, y))
    speed = np.sqrt(vx * vx + vy * vy)
    direction = np.arctan2(vx, vy)  # clockwise from straight up
    turns = np.zeros(len(x) + 1)
    turns[1:-1] = np.pi - np.abs(np.pi - np.abs(direction[1:] - direction[:-1]))
    angular_speed = (turns[1:] + turns[:-1]) / 2
    tangential = _filter(speed, _DIFFERENCE)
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
            *([] if pressure is None else [_filter(_relative(pressure), _SMOOTHING)]),
        ]
    )
    signals -= signals.mean(axis=1, keepdims=True)
    spread = np.sqrt((signals * signals).mean(axis=1, keepdims=True))
    signals /= np.maximum(spread, 10.0**-_DECIMALS)
    standardised = np.ascontiguousarray(signals.T)
    standardised.flags.writeable = False
    return standardised


def _relative(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    return signal / (float(np.abs(signal).mean()) or 1.0)


def _filter(signal: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Convolve, holding the signal still beyond its ends."""
    reach = len(weights) // 2
    padded = signal.take(np.arange(-reach, len(signal) + reach), mode="clip")
    return np.asarray(np.convolve(padded, weights, "valid"), np.float64)
