"""NumPy arrays, data frames and dictionaries of columns."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from paraph.errors import ArgumentError
from paraph.formats.column_names import find_columns, y_points_down
from paraph.formats.columns import from_columns
from paraph.formats.hints import Hints
from paraph.signature import Signature

# An array with more columns than any pen has channels is a picture.
_MOST_CHANNELS = 32


class Frame(Protocol):
    """A data frame of pandas, Polars or the like."""

    @property
    def columns(self) -> Any: ...


def is_table(value: object) -> bool:
    return isinstance(value, np.ndarray | Mapping) or hasattr(value, "columns")


def from_table(table: Any, hints: Hints) -> Signature:
    titles = hints.names
    if isinstance(table, np.ndarray) and table.dtype.names is None:
        if titles is None and (table.ndim == 3 or table.shape[1:] > (_MOST_CHANNELS,)):
            from paraph.formats.images import from_array  # pen data need not wait for Pillow

            return from_array(table, hints)
        if table.ndim != 2:
            raise ArgumentError("an array must have a row for each point")
        titles = titles or ["x", "y"]
        values = list(table.T)
    else:
        keys = list(
            table.dtype.names if isinstance(table, np.ndarray) else getattr(table, "columns", table)
        )
        titles, values = titles or list(map(str, keys)), [table[key] for key in keys]
    columns = find_columns(titles)
    if len(titles) != len(values) or not {"x", "y"} <= set(columns):
        raise ArgumentError(
            f"the {len(values)} columns must have names, with x and y among them; give `columns`"
        )
    try:
        cells = {role: np.asarray(values[column.position]) for role, column in columns.items()}
    except ValueError:
        cells = {"x": np.empty(())}
    if any(each.ndim != 1 or each.shape != cells["x"].shape for each in cells.values()):
        raise ArgumentError("the columns must be flat lists of equal length")
    y_down = y_points_down(titles, columns)
    return from_columns(cells, columns, y_down=y_down, time_unit=hints.time_unit, source=None)
