"""A column of cells as numbers or as truth values, spelt as spreadsheets spell them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph._support.arrays import Floats
from paraph.errors import SignatureError

Cells = Sequence[Any] | NDArray[Any]

_TRUTH = dict.fromkeys(["true", "yes", "y", "t", "down", "on"], 1.0)
_TRUTH |= dict.fromkeys(["false", "no", "n", "f", "up", "off"], 0.0)
_EMPTY = {"", "nan", "na", "n/a", "null", "none", "<na>", "nat"}
_GROUPED = re.compile(r"\s*[+-]?[1-9]\d?[.,]\d{3}\s*")
_HUNDREDS = re.compile(r"\s*[+-]?[1-9]\d\d\s*")


def is_empty(cells: Cells) -> bool:
    return all(str(cell).strip().lower() in _EMPTY for cell in cells)


def numbers(cells: Cells, name: str) -> Floats:
    if isinstance(cells[0], str):
        _refuse_thousands(cells, name)
    try:
        values = np.array(cells, np.float64)
    except (ValueError, TypeError, OverflowError):
        values = np.array([_number(cell, name, point) for point, cell in enumerate(cells)])
    if values.ndim != 1:
        raise SignatureError(f"{name} must hold one number a point", channel=name)
    if not (finite := np.isfinite(values)).all():
        raise SignatureError(f"{name} is missing, NaN or infinite", point=int(finite.argmin()))
    return values


def truths(cells: Cells, name: str) -> Floats:
    if str(cells[0]) in ("0", "1", "0.0", "1.0"):
        with suppress(SignatureError):
            return numbers(cells, name)
    return numbers([_TRUTH.get(str(cell).strip().lower(), cell) for cell in cells], name)


def may_have_thousands(values: Floats) -> bool:
    """Whether the cells that gave these values could have been 987 beside 1.234."""
    sizes = np.abs(values)
    return bool(((sizes >= 1) & (sizes < 100)).any() and ((sizes >= 100) & (sizes < 1000)).any())


def is_grouped(cell: str) -> bool:
    return _GROUPED.fullmatch(cell) is not None


def _number(cell: Any, name: str, point: int) -> float:
    try:
        return float(
            cell.replace(",", ".").replace("\u2212", "-") if isinstance(cell, str) else cell
        )
    except (ValueError, TypeError, OverflowError):
        fault = "is missing" if is_empty([cell]) else "is not a plain number"
        raise SignatureError(f"{name} {fault}", point=point) from None


def _refuse_thousands(cells: Cells, name: str) -> None:
    """Beside 987, a cell such as 1,234 or 1.234 reads either way."""
    kinds, texts = set(), list(map(str, cells))
    if not re.search("[.,]", "".join(texts)):
        return
    for cell in texts:
        if "," in cell or "." in cell:
            if not is_grouped(cell):
                return
            kinds.add("grouped")
        elif _HUNDREDS.fullmatch(cell):
            kinds.add("hundreds")
    if len(kinds) > 1:
        raise SignatureError(
            f"{name} may have a decimal or a thousands mark; leave thousands unmarked",
            point=next(n for n, cell in enumerate(cells) if is_grouped(str(cell))),
        )
