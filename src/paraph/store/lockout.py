"""Stops guessing: attempts that are not accepted lead to ever longer waits."""

import math
import time

import sqlalchemy as sa

from paraph.errors import LockedOutError
from paraph.store.records import signer_id
from paraph.store.schema import signers
from paraph.store.vault import Row

_FREE_ATTEMPTS, _FIRST_WAIT, _MOST_DOUBLINGS = 5, 30, 7
_COUNT = signers.update().where(signers.c.id == sa.bindparam("owner"))


def seconds_left(row: Row) -> int:
    return max(math.ceil(float(row.locked_until) - time.time()), 0)


def require_unlocked(row: Row) -> None:
    if wait := seconds_left(row):
        raise LockedOutError(signer_id(row.name), wait)


def count_attempt(connection: sa.Connection, row: Row, *, accepted: bool) -> None:
    """The signer's row must be locked."""
    rejections = 0 if accepted else row.rejections + 1
    if rejections != row.rejections:
        extra = min(rejections - _FREE_ATTEMPTS, _MOST_DOUBLINGS)
        until = time.time() + _FIRST_WAIT * 2**extra if extra >= 0 else 0
        connection.execute(
            _COUNT, {"owner": row.id, "rejections": rejections, "locked_until": until}
        )
