"""`x y z` with no header. z is 0 in the air, up to 100 in SigWiComp2013 and 1023 in SigComp2011."""

import numpy as np

from paraph.formats.table import Table
from paraph.signature import Trajectory

_RATE = 200
_FULL_CONTACT, _FULL_PRESSURE = 100, 1023


def fits(table: Table) -> bool:
    if table.header is not None or table.width != 3:
        return False
    z = table.values[:, 2]
    if z.min() < 0 or z.max() > _FULL_PRESSURE:
        return False
    # Three bare columns could as well be `x y t` or `x y pen_down`.
    looks_like_contact = bool(z.max() == _FULL_CONTACT and (np.diff(z) < 0).any())
    return looks_like_contact or (table.source or "").lower().endswith(".hwr")


def convert(table: Table) -> Trajectory:
    # With no header to go by, 8.000 could be eight or eight thousand.
    whole = (table.values == table.values.round()).all(axis=1)
    table.require(whole, "this format holds whole numbers, with thousands unmarked")
    x, y, z = table.values.T
    device = "sigwicomp2013" if z.max() <= _FULL_CONTACT else "sigcomp2011"
    return table.trajectory(x=x, y=y, t=np.arange(len(x)) / _RATE, pressure=z, device=device)
