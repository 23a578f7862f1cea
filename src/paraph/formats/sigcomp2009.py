"""SigComp2009: a name and a count, then `x y pressure azimuth altitude` at 200 Hz."""

import numpy as np

from paraph.formats.table import Table
from paraph.signature import Trajectory

_RATE = 200


def fits(table: Table) -> bool:
    return table.header is not None and len(table.header) == 2 and table.width == 5


def convert(table: Table) -> Trajectory:
    x, y, pressure, azimuth, altitude = table.values.T
    rows = np.arange(len(x))
    # Where the pen left the tablet's range, the file has a marker at (0, 0), not a position.
    seen = (x != 0) | (y != 0) | (pressure >= 0)
    if seen.any():
        x, y, azimuth, altitude = (
            np.interp(rows, rows[seen], channel[seen]) for channel in (x, y, azimuth, altitude)
        )
    return table.trajectory(
        x=x,
        y=y,
        t=rows / _RATE,
        pressure=np.maximum(pressure, 0),
        azimuth=azimuth / 10,
        altitude=altitude / 10,
        device="sigcomp2009",
    )
