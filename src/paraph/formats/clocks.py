"""A column of times in seconds, whatever its unit and origin."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import FileError, SignatureError
from paraph.formats.hints import TIME_UNITS

# Devices report between these many seconds apart. Steps of exactly 1 may only count the rows.
_QUICKEST, _SLOWEST = 0.001, 0.25
# Seconds since 1970, for the years 2001 to 2100.
_EPOCH = (1e9, 4.1e9)


def seconds(times: Floats, unit: str | None) -> Floats:
    """Without a `unit`, the steps must show it."""
    per_second = TIME_UNITS[unit or _evident_unit(times)]
    if per_second > 1 and times[0] > _EPOCH[0]:  # dividing first would cost precision
        times = times - times[0]
    return times / per_second


def from_iso(cells: Sequence[object]) -> Floats:
    """Seconds from the first of these ISO 8601 times, which may lack the date."""
    moments = []
    for point, cell in enumerate(cells):
        text = str(cell).strip()
        try:
            moment = datetime.fromisoformat(f"2000-01-01T{text}" if text[2:3] == ":" else text)
        except ValueError:
            raise SignatureError(
                "the time is neither a number nor ISO 8601", channel="t", point=point
            ) from None
        moments.append(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    times = np.array([(moment - moments[0]).total_seconds() for moment in moments])
    if len(times) > 20 and times[-1] > 0 and not (times % 1).any():
        raise FileError("the times are whole seconds, too coarse for a signature's rhythm")
    return times


def _evident_unit(times: Floats) -> str:
    steps = np.diff(times)
    rising = steps[steps > 0]
    if len(rising) == 0:
        return "s"
    for unit in ("ms", "us", "ns"):
        if _EPOCH[0] < times[0] / TIME_UNITS[unit] < _EPOCH[1]:
            return unit
    step = float(np.median(rising))
    if _QUICKEST / 2 < step <= _SLOWEST:
        return "s"
    if _QUICKEST < step / TIME_UNITS["ms"] <= _SLOWEST:
        return "ms"
    raise FileError(
        "the unit of time is ambiguous; put it in the column's name, as in time_ms, "
        "or give `time_unit`"
    )
