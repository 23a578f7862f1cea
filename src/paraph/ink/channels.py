"""What a signature really holds, and what several have in common."""

import math
import re
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from paraph._support.caching import per_signature
from paraph.signature import Trajectory

# The signing pad ends its name for a device with its own width in pixels.
_PAD = re.compile(r"(web .+) ([0-9]{1,5})")
_WIDTH_TOLERANCE = 0.1


class Channels(NamedTuple):
    """What can be compared besides position. With a `device`, so can absolute size and pressure."""

    time: bool = False
    pressure: bool = False
    tilt: bool = False
    device: str | None = None

    def __and__(self, other: "Channels") -> "Channels":
        return Channels(
            self.time and other.time,
            self.pressure and other.pressure,
            self.tilt and other.tilt,
            self.device if same_device(self.device, other.device) else None,
        )

    @property
    def names(self) -> tuple[str, ...]:
        return ("position", *(name for name, has in zip(self._fields, self, strict=True) if has))


def same_device(first: str | None, second: str | None) -> bool:
    """Whether two names are of one device. A scroll bar or a margin may narrow its pad.

    >>> same_device("web touch 390x844@3 358", "web touch 390x844@3 343")
    True
    """
    if not first or not second or first == second:
        return bool(first and second)
    a, b = _PAD.fullmatch(first), _PAD.fullmatch(second)
    if not (a and b and a[1] == b[1]):
        return False
    return math.isclose(int(a[2]), int(b[2]), rel_tol=_WIDTH_TOLERANCE)


@per_signature
def channels_of(signature: Trajectory) -> Channels:
    """A channel that is constant, or holds impossible angles, is absent."""
    t, azimuth, altitude = signature.t, signature.azimuth, signature.altitude
    tilt = False
    if azimuth is not None and altitude is not None:
        angles = np.array([azimuth, altitude]).compress(signature.pen_down, axis=1)
        possible = not (np.abs(angles) > [[360], [90]]).any()
        tilt = possible and bool((angles != angles[:, :1]).any())
    timed = t is not None and bool(t[-1] > t[0])
    return Channels(timed, signature.has_pressure, tilt, signature.device)


def shared_channels(signatures: Iterable[Trajectory]) -> Channels:
    """What all of one or more signatures hold."""
    return reduce(Channels.__and__, map(channels_of, signatures))
