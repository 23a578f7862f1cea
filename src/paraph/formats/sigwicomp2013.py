"""SigWiComp2013, Japanese: `x y z` with no header, where z runs from 0 in the air to 100."""

import numpy as np

from paraph.formats.table import Table
from paraph.signature import Trajectory

_RATE = 200
_FULL_CONTACT = 100


def fits(table: Table) -> bool:
    if table.header is not None or table.width != 3:
        return False
    z = table.values[:, 2]
    if z.min() < 0 or z.max() > _FULL_CONTACT:
        return False
    # Three bare columns could as well be `x y t` or `x y pen_down`.
    looks_like_contact = bool(z.max() == _FULL_CONTACT and (np.diff(z) < 0).any())
    return looks_like_contact or (table.source or "").lower().endswith(".hwr")


def convert(table: Table) -> Trajectory:
    # With no header to go by, 8.000 could be eight or eight thousand.
    whole = (table.values == table.values.round()).all(axis=1)
    table.require(whole, "this format holds whole numbers, with thousands unmarked")
    x, y, z = table.values.T
    return table.trajectory(
        x=x, y=y, t=np.arange(len(x)) / _RATE, pressure=z, device="sigwicomp2013"
    )
