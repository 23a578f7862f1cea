"""Refuses references that repeat each other, or that are by different people."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paraph.errors import EnrolmentError
from paraph.signature import Signature

COPY = "the signature is a copy of a reference"


def refuse_repeats(references: Sequence[Signature], copies: NDArray[np.bool_]) -> None:
    """`copies[i, j]` tells whether reference i is a copy of the earlier reference j."""
    for index, earlier in np.argwhere(np.tril(copies, -1))[:1].tolist():
        raise EnrolmentError(
            f"repeats {_name(references, earlier)}; each reference must be a signing of its own",
            source=_name(references, index),
        )


def refuse_strangers(references: Sequence[Signature], alike: NDArray[np.bool_]) -> None:
    """Every reference must be linked to the largest group by a chain of like pairs."""
    linked = alike | alike.T | np.eye(len(alike), dtype=np.bool_)
    for _ in range(len(alike).bit_length()):
        linked = linked @ linked
    group = linked[linked.sum(axis=1).argmax()]
    if not group.all():
        lone = _name(references, int(group.argmax()))
        others = "the other references" if group.sum() > 1 else lone
        raise EnrolmentError(
            f"is so unlike {others} that it seems to be another person's signature",
            source=_name(references, int(group.argmin())),
        )


def _name(references: Sequence[Signature], index: int) -> str:
    return references[index].source or f"reference {index + 1}"
