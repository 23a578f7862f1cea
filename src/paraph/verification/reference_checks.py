"""Refuses new references that repeat another, or that are by someone else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Mask
from paraph.errors import EnrolmentError
from paraph.signature import Signature

NO_SHAPE = "the signature leaves too little ink to have a shape"
_SIMPLE = (
    "is too simple to be a signature: anyone could make a mark like a circle, a tick or one "
    "letter, so it would prove nothing; sign with a name"
)


class Likeness(NamedTuple):
    """For each pair of `references`, whether one copies the other, and whether they look alike.

    `simple` tells for each whether it is a mark that anyone could make.
    """

    references: Sequence[Signature]
    copies: Mask
    alike: Mask
    simple: Mask | None = None


class Checkable(ABC):
    """A template that can tell how its references relate to each other."""

    @abstractmethod
    def likeness(self) -> Likeness: ...


def check_references(template: Checkable, new: Sequence[Signature]) -> None:
    """The `new` ones are the template's last. Those before them are trusted."""
    references, copies, alike, simple = template.likeness()
    for number, reference in enumerate(new, 1):
        if reference not in references:
            raise EnrolmentError(NO_SHAPE, source=reference.source or f"reference {number}")

    def name(index: int) -> str:
        return references[index].source or f"reference {index + 1}"

    trusted = len(references) - len(new)
    # One hurried signing among intricate ones is no simple mark, so most must be.
    if simple is not None and 2 * simple.sum() > len(simple) and simple[trusted:].any():
        raise EnrolmentError(_SIMPLE, source=name(trusted + int(simple[trusted:].argmax())))
    for index, earlier in np.argwhere(np.tril(copies | copies.T, -1)).tolist():
        if index >= trusted:
            raise EnrolmentError(
                f"repeats {name(earlier)}; each reference must be a separate signing",
                source=name(index),
            )
    _refuse_strangers(alike, trusted, name)


def _refuse_strangers(alike: Mask, trusted: int, name: Callable[[int], str]) -> None:
    """A chain of like pairs must link each to the trusted ones, or else to the largest group."""
    linked = alike | alike.T | np.eye(len(alike), dtype=np.bool_)
    linked[:trusted, :trusted] = True
    for _ in range(len(alike).bit_length()):
        linked = linked @ linked
    group = linked[0 if trusted else linked.sum(axis=1).argmax()]
    if not group.all():
        others = "the other references" if group.sum() > 1 else name(int(group.argmax()))
        raise EnrolmentError(
            f"is so unlike {others} that it seems to be another person's signature",
            source=name(int(group.argmin())),
        )
