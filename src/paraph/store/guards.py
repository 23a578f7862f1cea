"""Stops guessing and replays. All of it runs while the signer's row is locked."""

import math
import time
from dataclasses import replace

import sqlalchemy as sa

from paraph.errors import LockedOutError
from paraph.signature import Signature
from paraph.store.schema import accepted, signers
from paraph.store.sealing import Seal
from paraph.store.vault import FINGERPRINT, Row
from paraph.verification import Template, Verdict
from paraph.verification.fingerprints import Record, is_among, record_of
from paraph.verification.guards import REPLAY

_FREE_ATTEMPTS, _FIRST_WAIT, _MOST_DOUBLINGS = 5, 30, 7
# Each comparison costs time and may err, so only so many of the latest are compared loosely.
_LOOSELY_COMPARED = {"pen": 100, "scan": 20}

_OWN = accepted.c.signer == sa.bindparam("owner")
_SUSPECTS = sa.union_all(
    *(
        sa.select(accepted.c.number, accepted.c.digest, accepted.c.sealed).where(_OWN, condition)
        for condition in (
            accepted.c.digest == sa.bindparam("exact"),
            accepted.c.number > sa.bindparam("since"),
        )
    )
)
_REMEMBER = accepted.insert()
_FADE = accepted.update().where(_OWN, accepted.c.number == sa.bindparam("oldest"))
_COUNT = signers.update().where(signers.c.id == sa.bindparam("owner"))


def require_unlocked(row: Row) -> None:
    if (wait := math.ceil(row.locked_until - time.time())) > 0:
        raise LockedOutError(row.name, wait)


def guard(
    connection: sa.Connection,
    row: Row,
    seal: Seal,
    signature: Signature,
    verdict: Verdict,
    template: Template,
) -> Verdict:
    """Count the attempt: all but an acceptance count towards a lockout. A replay is rejected."""
    require_unlocked(row)
    if verdict.judged:
        by_shape = template.compares_shapes
        record = record_of(signature, by_shape=by_shape)
        if row.acceptances and _is_known(connection, row, seal, signature, record, by_shape):
            verdict = replace(verdict, **REPLAY._asdict(), score=template.lowest_score)
        elif verdict.accepted:
            _remember(connection, row, seal, record)
    rejections = 0 if verdict.accepted else row.rejections + 1
    extra = min(rejections - _FREE_ATTEMPTS, _MOST_DOUBLINGS)
    counts = {"rejections": rejections, "acceptances": row.acceptances + verdict.accepted}
    until = time.time() + _FIRST_WAIT * 2**extra if extra >= 0 else 0
    connection.execute(_COUNT, {"owner": row.id, "locked_until": until, **counts})
    return verdict


def _is_known(
    connection: sa.Connection,
    row: Row,
    seal: Seal,
    signature: Signature,
    record: Record,
    by_shape: bool,
) -> bool:
    digest, since = seal.digest(record.exact), row.acceptances - _LOOSELY_COMPARED[signature.kind]
    found = connection.execute(_SUSPECTS, {"owner": row.id, "exact": digest, "since": since}).all()
    if any(each.digest == digest for each in found):
        return True
    found = sorted(found, key=lambda each: -each.number)
    loose = [seal.open(each.sealed, FINGERPRINT) for each in found if each.sealed]
    return is_among(signature, loose, by_shape=by_shape)


def _remember(connection: sa.Connection, row: Row, seal: Seal, record: Record) -> None:
    number, digest = row.acceptances + 1, seal.digest(record.exact)
    sealed = seal.close(record.loose, FINGERPRINT)
    connection.execute(
        _REMEMBER, {"signer": row.id, "number": number, "digest": digest, "sealed": sealed}
    )
    if (oldest := number - max(_LOOSELY_COMPARED.values())) > 0:
        connection.execute(_FADE, {"owner": row.id, "oldest": oldest, "sealed": None})
