"""All that a store holds on one signer, as they have a right to see it."""

import base64
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from paraph.store.records import LogEntry, Reference, Signer, moment
from paraph.store.schema import accepted
from paraph.store.store import Store
from paraph.store.transfer import document_of
from paraph.store.vault import FINGERPRINT

_ALL = 2**31 - 1


@dataclass(frozen=True)
class Holdings:
    """Signatures are paraph's JSON, or PNG files as data URLs.

    `signatures` has one for each of the `references`, and `cases` one for each that waits for
    review, by its id in the `log`. `fingerprints` are what the replay guard keeps of accepted
    signatures and former references: a keyed digest of each, and the latest ones' ink in base64.
    """

    signer: Signer
    references: list[Reference]
    signatures: list[Any]
    cases: dict[int, Any]
    log: list[LogEntry]
    links: list[dict[str, Any]]
    fingerprints: list[dict[str, str | None]]
    failed_attempts: int
    locked_until: datetime | None


def holdings(store: Store, signer: str) -> Holdings:
    with store.database.reading() as connection:
        row = store.vault.row(connection, signer)
        own = sa.select(accepted).where(accepted.c.signer == row.id).order_by(accepted.c.number)
        remembered, seal = connection.execute(own).all(), store.vault.seal_of(row)
    references = store.shown_references(signer)
    shown = ("id", "purpose", "document", "expires", "status")
    return Holdings(
        store.signer(signer),
        [about for about, _ in references],
        [document_of(signature) for _, signature in references],
        {c.id: document_of(store.questioned(c.id)) for c in store.cases(signer=signer, limit=_ALL)},
        list(store.all_events(signer=signer)),
        [{name: getattr(each, name) for name in shown} for each in store.links.of_signer(signer)],
        [
            {
                "digest": each.digest.hex(),
                "ink": each.sealed
                and base64.b64encode(seal.open(each.sealed, FINGERPRINT)).decode(),
            }
            for each in remembered
        ],
        row.rejections,
        moment(row.locked_until) if row.locked_until else None,
    )
