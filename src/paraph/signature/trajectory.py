"""A signature as the movement of a pen."""

from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph._support.arrays import Floats, Indices, Mask, Points
from paraph.errors import SignatureError
from paraph.limits import MAX_POINTS, MAX_SECONDS
from paraph.signature.svg import ink_svg

CHANNELS = ("x", "y", "t", "pressure", "azimuth", "altitude", "pen_down")

# Events reach a program a little out of order. A longer step back means a clock that restarted.
_LONGEST_STEP_BACK = 0.5
_LARGEST_VALUE = 1e30


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Trajectory:
    """The movement of a pen or finger, as read-only arrays of equal length.

    Parameters
    ----------
    x, y
        The position, in any unit. y points up.
    t
        The time in seconds, from any origin.
    pressure
        In any unit.
    azimuth, altitude
        The pen's direction, in degrees.
    pen_down
        Ink joins two consecutive points if the pen is down at both. By default it is down wherever
        pressure is above 0, or everywhere if there is no pressure.
    device
        The name of the capture device. Signatures with the same name share units.
    source
        The file's name, for error messages.

    Raises
    ------
    SignatureError
        If the values make no signature, such as NaN or arrays of unequal length.

    Examples
    --------
    >>> Trajectory([0, 1, 2], [0, 1, 0], pressure=[0.4, 0.0, 0.6]).pen_down.tolist()
    [True, False, True]
    """

    kind: ClassVar[str] = "pen"
    x: Floats
    y: Floats
    t: Floats | None
    _: KW_ONLY
    pressure: Floats | None
    azimuth: Floats | None
    altitude: Floats | None
    pen_down: Mask
    device: str | None
    source: str | None

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        t: ArrayLike | None = None,
        *,
        pressure: ArrayLike | None = None,
        azimuth: ArrayLike | None = None,
        altitude: ArrayLike | None = None,
        pen_down: ArrayLike | None = None,
        device: str | None = None,
        source: str | None = None,
    ) -> None:
        if not (device is None or isinstance(device, str)):
            raise SignatureError(f"device must be text, not {type(device).__name__}")
        arrays = {"x": _checked("x", x)}
        count = len(arrays["x"])
        arrays["y"] = _checked("y", y, count)
        optional = (t, pressure, azimuth, altitude, pen_down)
        for name, values in zip(CHANNELS[2:], optional, strict=True):
            if values is not None:
                arrays[name] = _checked(name, values, count)
        if "t" in arrays:
            _check_time(arrays["t"])
        arrays["pen_down"] = _contact(arrays.get("pen_down"), arrays.get("pressure"), count)

        # An array over bytes is a copy that nobody can make writable again.
        frozen = {name: np.frombuffer(a.tobytes(), a.dtype) for name, a in arrays.items()}
        self._hold(frozen, device, source)

    @classmethod
    def _unchecked(
        cls, arrays: dict[str, NDArray[Any]], device: str | None, source: str | None
    ) -> Self:
        """From read-only arrays that have been a signature's before."""
        signature = cls.__new__(cls)
        signature._hold(arrays, device, source)
        return signature

    def _hold(
        self, arrays: dict[str, NDArray[Any]], device: str | None, source: str | None
    ) -> None:
        vars(self).update(dict.fromkeys(CHANNELS), **arrays, device=device or None, source=source)

    @property
    def places(self) -> Points:
        """Each point as x + iy."""
        return np.asarray(self.x + 1j * self.y, np.complex128)

    @property
    def strokes(self) -> list[Indices]:
        """The numbers of each stroke's points."""
        inked = np.flatnonzero(self.pen_down)
        return np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1) if len(inked) else []

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        # No values: they are biometric data, and a repr ends up in logs.
        present = " ".join(name for name in CHANNELS if getattr(self, name) is not None)
        return f"<Trajectory of {len(self)} points: {present}>"

    def _repr_svg_(self) -> str:
        places = self.places
        return ink_svg([places[stroke] for stroke in self.strokes])

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy made field by field would have writable arrays.
        return partial(Trajectory, **{f.name: getattr(self, f.name) for f in fields(self)}), ()


def _checked(name: str, values: ArrayLike, count: int | None = None) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise SignatureError(f"{name} must be a flat list of numbers", channel=name) from None
    if array.ndim != 1:
        raise SignatureError(f"{name} must be a flat list of numbers", channel=name)
    if len(array) == 0 and count is None:
        raise SignatureError(f"{name} is empty", channel=name)
    if count is not None and len(array) != count:
        raise SignatureError(
            f"unequal lengths: {name} has {len(array)} values and x has {count}", channel=name
        )
    if len(array) > MAX_POINTS:
        raise SignatureError(f"{len(array):,} points are past the limit of {MAX_POINTS:,}")
    if array.dtype.kind not in "biuf":
        numeric = [isinstance(value, int | float) for value in np.asarray(values, object)]
        _require(np.array(numeric), name, "is not a number")
        raise SignatureError(f"{name} must hold plain numbers", channel=name)
    array = array.astype(np.float64, copy=False)
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(values.mask, np.nan, array)
    if not np.abs(array).max() < _LARGEST_VALUE:
        _require(~np.isnan(array), name, "is NaN")
        _require(np.abs(array) < _LARGEST_VALUE, name, "is infinite or too large")
    return array


def _check_time(t: Floats) -> None:
    latest = np.maximum.accumulate(t)
    _require(latest - t <= _LONGEST_STEP_BACK, "t", f"steps back by over {_LONGEST_STEP_BACK} s")
    _require(
        latest <= t[0] + MAX_SECONDS, "t", f"is past the limit of {MAX_SECONDS} seconds' duration"
    )


def _contact(pen_down: Floats | None, pressure: Floats | None, count: int) -> Mask:
    if pen_down is not None:
        _require((pen_down == 0) | (pen_down == 1), "pen_down", "is neither true nor false")
        return pen_down > 0
    if pressure is not None and pressure.any():  # all 0 is a device with no sensor
        return pressure > 0
    return np.ones(count, np.bool_)


def _require(holds: Mask, name: str, fault: str) -> None:
    if not holds.all():
        point = int(holds.argmin())
        raise SignatureError(f"{name} {fault} at point {point + 1}", channel=name, point=point)
