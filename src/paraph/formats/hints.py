"""What a caller can say about a file, where its content cannot tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from paraph.errors import ArgumentError, require_whole

# How many of each make a second.
TIME_UNITS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass(frozen=True)
class Hints:
    """As the keywords of `paraph.read`."""

    device: str | None = None
    columns: str | Sequence[str] | None = None
    time_unit: str | None = None
    flip_y: bool = False
    crop: Sequence[float] | None = None
    page: int | None = None

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *TIME_UNITS):
            raise ArgumentError(f"time_unit must be one of {', '.join(TIME_UNITS)}")
        if not isinstance(self.columns, str | list | tuple | None):
            raise ArgumentError('columns must be names, such as "x,y,t"')
        if self.page is not None:
            require_whole("page", self.page, least=1)

    @property
    def names(self) -> list[str] | None:
        if isinstance(self.columns, str):
            return re.split("," if "," in self.columns else r"\s+", self.columns.strip())
        return None if self.columns is None else list(map(str, self.columns))
