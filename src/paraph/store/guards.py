"""Stops guessing and replays. All of it runs while the signer's row is locked."""

import math
import time
from dataclasses import replace

import sqlalchemy as sa

from paraph.errors import LockedOutError
from paraph.methods import Verdict
from paraph.signature import Signature
from paraph.store.outlines import is_among, outline
from paraph.store.schema import accepted, signers
from paraph.store.sealing import Seal
from paraph.store.vault import OUTLINE, Row

_FREE_ATTEMPTS, _FIRST_WAIT, _MOST_DOUBLINGS = 5, 30, 7
# Each comparison costs time and may err, so only so many of the latest are compared loosely.
_LOOSELY_COMPARED = {"pen": 100, "scan": 20}

_OWN = accepted.c.signer == sa.bindparam("owner")
_SUSPECTS = sa.union_all(
    *(
        sa.select(accepted.c.digest, accepted.c.sealed).where(_OWN, condition)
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
    lowest: float,
) -> Verdict:
    """Count the attempt. A replay is rejected, with the `lowest` score."""
    require_unlocked(row)
    if verdict.accepted and not _remember(connection, row, seal, signature):
        reason = "the signature is a replay of one that was accepted before"
        verdict = replace(verdict, accepted=False, score=lowest, reason=reason)
    rejections = 0 if verdict.accepted else row.rejections + 1
    extra = min(rejections - _FREE_ATTEMPTS, _MOST_DOUBLINGS)
    counts = {"rejections": rejections, "acceptances": row.acceptances + verdict.accepted}
    until = time.time() + _FIRST_WAIT * 2**extra if extra >= 0 else 0
    connection.execute(_COUNT, {"owner": row.id, "locked_until": until, **counts})
    return verdict


def _remember(connection: sa.Connection, row: Row, seal: Seal, signature: Signature) -> bool:
    """False if the signature is known already."""
    exact, loose = outline(signature)
    digest, number = seal.digest(exact), row.acceptances + 1
    if row.acceptances:
        since = row.acceptances - _LOOSELY_COMPARED[signature.kind]
        found = connection.execute(
            _SUSPECTS, {"owner": row.id, "exact": digest, "since": since}
        ).all()
        if any(each.digest == digest for each in found):
            return False
        if is_among(signature, [seal.open(each.sealed, OUTLINE) for each in found if each.sealed]):
            return False
    sealed = seal.close(loose, OUTLINE)
    connection.execute(
        _REMEMBER, {"signer": row.id, "number": number, "digest": digest, "sealed": sealed}
    )
    if (oldest := number - max(_LOOSELY_COMPARED.values())) > 0:
        connection.execute(_FADE, {"owner": row.id, "oldest": oldest, "sealed": None})
    return True
