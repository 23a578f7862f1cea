"""The signatures that a store has seen for a signer, so that none passes twice unnoticed."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from paraph.store.schema import accepted, signers
from paraph.store.sealing import Seal
from paraph.store.vault import FINGERPRINT, Row
from paraph.verification import Template, Verdict
from paraph.verification.fingerprints import Record, Trace, record_of
from paraph.verification.template import Judgement

# Each comparison costs time and may err, so only so many of the latest are known when edited.
_LOOSELY_COMPARED = 100

_OWN = accepted.c.signer == sa.bindparam("owner")
_EXACT = sa.select(accepted.c.number).where(_OWN, accepted.c.digest == sa.bindparam("exact"))
_LATEST = (
    sa.select(accepted.c.sealed)
    .where(_OWN, accepted.c.number > sa.bindparam("since"), accepted.c.sealed.is_not(None))
    .order_by(accepted.c.number.desc())
)
_REMEMBER = accepted.insert()
_FADE = accepted.update().where(_OWN, accepted.c.number == sa.bindparam("oldest"))
_COUNT = signers.update().where(signers.c.id == sa.bindparam("owner"))


class History:
    """For one transaction, in which the signer's row is locked."""

    def __init__(self, connection: sa.Connection, row: Row, seal: Seal) -> None:
        self._connection, self._seal = connection, seal
        self._owner: dict[str, Any] = {"owner": row.id}
        self._count: int = row.acceptances

    def knows(self, record: Record) -> bool:
        if not self._count:
            return False
        exact = self._owner | {"exact": self._seal.digest(record.exact)}
        if self._connection.execute(_EXACT, exact).first():
            return True
        return Trace(record.loose).is_among(self._latest)

    def remember(self, record: Record) -> None:
        self._count += 1
        row = {"signer": self._owner["owner"], "number": self._count}
        row |= {"digest": self._seal.digest(record.exact)}
        self._connection.execute(
            _REMEMBER, row | {"sealed": self._seal.close(record.loose, FINGERPRINT)}
        )
        self._connection.execute(_COUNT, self._owner | {"acceptances": self._count})
        if (oldest := self._count - _LOOSELY_COMPARED) > 0:
            self._connection.execute(_FADE, self._owner | {"oldest": oldest, "sealed": None})
        if "_latest" in vars(self):
            self._latest = [Trace(record.loose), *self._latest][:_LOOSELY_COMPARED]

    def note(self, verdict: Verdict, record: Record | None) -> Verdict:
        """Say whether the signature was seen before, and remember it if it is accepted now."""
        if record and self.knows(record):
            return replace(verdict, seen_before=True)
        if record and verdict.accepted:
            self.remember(record)
        return verdict

    @cached_property
    def _latest(self) -> list[Trace]:
        since = self._owner | {"since": self._count - _LOOSELY_COMPARED}
        found = self._connection.scalars(_LATEST, since)
        return [Trace(self._seal.open(each, FINGERPRINT)) for each in found]


def record_for(template: Template, judgement: Judgement) -> Record | None:
    """None if the signature was not judged. Making one is slow, so do it outside the lock."""
    verdict, signature = judgement
    return record_of(signature, by_shape=template.compares_shapes) if verdict.judged else None
