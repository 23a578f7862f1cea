"""Which learned references a signer keeps. Enrolled ones always stay."""

from collections import Counter
from collections.abc import Sequence

from paraph.ink.devices import kind_of_device
from paraph.signature import Signature, Trajectory

# For each kind of device, so that daily use of one does not push out what is known of another.
MOST_LEARNED = 7


def rolled_over(learned: Sequence[Signature]) -> list[int]:
    """The numbers of those that make way for later ones."""
    seen, dropped = Counter[str](), []
    for number, each in reversed(list(enumerate(learned))):
        kind = kind_of_device(each) if isinstance(each, Trajectory) else each.kind
        seen[kind] += 1
        if seen[kind] > MOST_LEARNED:
            dropped.append(number)
    return dropped
