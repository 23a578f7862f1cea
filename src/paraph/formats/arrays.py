"""NumPy arrays, data frames and dictionaries of columns."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from paraph.errors import ArgumentError, option
from paraph.formats.column_names import find_columns, y_points_down
from paraph.formats.columns import from_columns
from paraph.formats.hints import Hints
from paraph.signature import Scan, Signature

# An array with more columns than any pen has channels is a picture.
_MOST_CHANNELS = 32


def is_table(value: object) -> bool:
    return isinstance(value, np.ndarray | Mapping) or hasattr(value, "columns")


def from_table(table: Any, hints: Hints) -> Signature:
    titles = hints.names
    if isinstance(table, np.ndarray) and table.dtype.names is None:
        if titles is None and (table.ndim == 3 or table.shape[1:] > (_MOST_CHANNELS,)):
            return Scan(table)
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
            f"the {len(values)} columns must have names, with x and y among them; "
            f"give {option('columns')}"
        )
    try:
        cells = {role: np.asarray(values[column.position]) for role, column in columns.items()}
    except ValueError:
        cells = {"x": np.empty(())}
    if any(each.ndim != 1 or each.shape != cells["x"].shape for each in cells.values()):
        raise ArgumentError("the columns must be flat lists of equal length")
    y_down = y_points_down(titles, columns)
    return from_columns(cells, columns, y_down=y_down, time_unit=hints.time_unit, source=None)


def as_signature(value: object, name: str) -> Signature:
    """A signature as it is, or one from an array or a data frame that needs no hints."""
    if isinstance(value, Signature):
        return value
    if not is_table(value):
        raise ArgumentError(
            f"{name} must be a signature, such as paraph.read gives, not {type(value).__name__}"
        )
    return from_table(value, Hints())


def signature_list(values: Iterable[object], name: str) -> list[Signature]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must be a list of signatures, not {type(values).__name__}")
    return [as_signature(value, f"{name}[{index}]") for index, value in enumerate(values)]
