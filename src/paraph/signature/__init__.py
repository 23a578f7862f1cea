"""The values that stand for a signature."""

from collections.abc import Iterable
from typing import TypeAlias, TypeVar

from paraph.errors import ArgumentError
from paraph.signature.scan import Scan
from paraph.signature.trajectory import CHANNELS, Trajectory

__all__ = ["CHANNELS", "Scan", "Signature", "Trajectory"]

Signature: TypeAlias = Trajectory | Scan
Kind = TypeVar("Kind", Trajectory, Scan)

_PLURALS = {"pen": "pen signatures", "scan": "scans"}


def all_of(kind: type[Kind], signatures: Iterable[Signature], user: str) -> list[Kind]:
    """The signatures, if they are all of the kind that their `user` takes."""
    kept = []
    for signature in signatures:
        if not isinstance(signature, kind):
            raise ArgumentError(
                f"{user} takes {_PLURALS[kind.kind]}, not {_PLURALS[signature.kind]}",
                source=signature.source,
            )
        kept.append(signature)
    return kept
