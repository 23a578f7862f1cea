"""What a signature really holds, and what several have in common."""

import math
import re
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from paraph._support.arrays import Floats, Mask
from paraph._support.caching import per_signature
from paraph._support.compiling import inlined, short_kernel
from paraph.ink.arithmetic import or_absent
from paraph.signature import Trajectory

# The signing pad ends its name for a device with its own width in pixels.
_PAD = re.compile(r"(web .+) ([0-9]{1,5})")
_WIDTH_TOLERANCE = 0.1
_WILDEST_PRESSURE = 2000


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
    t, down = signature.t, signature.pen_down
    return Channels(
        t is not None and bool(t[-1] > t[0]),
        _is_pressure(or_absent(signature.pressure), down),
        _is_tilt(or_absent(signature.azimuth), or_absent(signature.altitude), down),
        signature.device,
    )


@short_kernel
def _is_pressure(pressure: Floats, down: Mask) -> bool:
    """A value that dwarfs nearly all others is a fault, after which none can be trusted."""
    least, most = inked_range(pressure, down)
    dwarfed = inked = 0
    for i in range(len(pressure)):
        inked += down[i]
        dwarfed += down[i] and abs(pressure[i]) * _WILDEST_PRESSURE < max(most, -least)
    return least < most and dwarfed < 0.9 * inked


@short_kernel
def _is_tilt(azimuth: Floats, altitude: Floats, down: Mask) -> bool:
    around, up = inked_range(azimuth, down), inked_range(altitude, down)
    possible = -360 <= around[0] <= around[1] <= 360 and -90 <= up[0] <= up[1] <= 90
    return possible and (around[0] < around[1] or up[0] < up[1])


@inlined
def inked_range(channel: Floats, down: Mask) -> tuple[float, float]:
    """The least and the greatest value in contact. Without any, the least is the greater."""
    least, most = math.inf, -math.inf
    for i in range(len(channel)):
        if down[i]:
            least, most = min(least, channel[i]), max(most, channel[i])
    return least, most


def shared_channels(signatures: Iterable[Trajectory]) -> Channels:
    """What all of one or more signatures hold."""
    return reduce(Channels.__and__, map(channels_of, signatures))
