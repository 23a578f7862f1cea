"""SVC2004: a count, then `x y t button`, and in Task 2 also `azimuth altitude pressure`."""

from paraph.formats.table import Table
from paraph.signature import Trajectory


def fits(table: Table) -> bool:
    return table.header is not None and table.width in (4, 7)


def convert(table: Table) -> Trajectory:
    x, y, milliseconds, buttons, *pen = table.values.T
    states = (buttons >= 0) & (buttons <= 7) & (buttons % 1 == 0)
    table.require(states, "column 4 is not an SVC2004 button state, from 0 to 7")
    # Bit 0 is the tip, and the others are the barrel's buttons. Nothing is recorded in the air,
    # but each stroke's first point has the tip up, which parts it from the stroke before.
    pen_down = buttons % 2 == 1
    pen_down[0] |= buttons[0] == 0
    channels = {"azimuth": pen[0] / 10, "altitude": pen[1] / 10, "pressure": pen[2]} if pen else {}
    return table.trajectory(
        x=x, y=y, t=milliseconds / 1000, pen_down=pen_down, device="svc2004", **channels
    )
