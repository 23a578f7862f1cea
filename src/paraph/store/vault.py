"""Signers' rows and their sealed references, and the keys that seal them."""

import copy
import secrets
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import sqlalchemy as sa

from paraph.errors import StoreError, UnknownSignerError
from paraph.store.database import Database
from paraph.store.keyring import Keyring
from paraph.store.locations import data_folder
from paraph.store.records import Caller, Origin, signer_id
from paraph.store.schema import accepted, cases, keys, references, retired_keys, signers
from paraph.store.sealing import Seal

Row = sa.Row[Any]

_SIGNER = sa.select(signers).where(signers.c.name == sa.bindparam("name"))
_LOCKED_SIGNER = _SIGNER.with_for_update()
_WITH_REFERENCES = (
    _SIGNER.add_columns(
        references.c.id.label("reference"), *references.c["added", "origin", "sealed", "traced"]
    )
    .join(references)
    .order_by(references.c.number)
)
_CURRENT_KEY = sa.select(keys).order_by(keys.c.number.desc()).limit(1)
_ROTATION_BATCH = 100
# The place under which the fingerprints of accepted signatures are sealed.
FINGERPRINT = "outline"


def case_place(case: int) -> str:
    return f"case {case}"


class Kept(NamedTuple):
    """A reference. It has no `id` until it is put in the store. A scan may also be `traced`."""

    packed: bytes
    added: float
    origin: Origin
    id: int = 0
    traced: bytes | None = None


class Enrolment(NamedTuple):
    """A signer's references, as of one revision."""

    revision: str
    references: list[Kept]


class Vault:
    """It finds the signers of its `caller`'s tenant alone. Only a rotation reaches all tenants."""

    def __init__(self, database: Database, key: str | None, caller: Caller) -> None:
        self.database, self.caller, file = database, caller, database.file
        beside = file.with_name(f"{file.name}.key") if file else data_folder() / "postgres.key"
        self._keyring = Keyring(key, beside)
        self.key_file = self._keyring.file
        with database.reading() as connection:
            in_use = connection.scalars(sa.select(keys.c.fingerprint)).all()
        if not in_use:
            with database.writing(alone=True) as connection:
                if connection.execute(_CURRENT_KEY).first() is None:
                    connection.execute(
                        keys.insert(), {"fingerprint": self._keyring.first(), "number": 1}
                    )
                in_use = connection.scalars(sa.select(keys.c.fingerprint)).all()
        for fingerprint in in_use:
            self._keyring.key(fingerprint)

    def for_caller(self, caller: Caller) -> Self:
        changed = copy.copy(self)
        changed.caller = caller
        return changed

    def find(self, connection: sa.Connection, signer: str, *, lock: bool = False) -> Row | None:
        named = {"name": self.caller.stored_name(signer)}
        return connection.execute(_LOCKED_SIGNER if lock else _SIGNER, named).first()

    def row(self, connection: sa.Connection, signer: str, *, lock: bool = False) -> Row:
        if (found := self.find(connection, signer, lock=lock)) is None:
            raise UnknownSignerError(signer)
        return found

    def seal_of(self, row: Row) -> Seal:
        return Seal.unwrapped(row.name, self._keyring.key(row.sealed_by), row.secret)

    def enrolment(self, connection: sa.Connection, signer: str) -> Enrolment:
        return self._enrolment(connection, self.caller.stored_name(signer))

    def _enrolment(self, connection: sa.Connection, name: str) -> Enrolment:
        """One statement reads the row and the references, so that they belong together."""
        rows, signer = connection.execute(_WITH_REFERENCES, {"name": name}).all(), signer_id(name)
        if not rows:
            raise UnknownSignerError(signer)
        if len(rows) != rows[0].reference_count:
            raise StoreError(
                "some references are missing from the store", source=f"signer {signer}"
            )
        seal, revision = self.seal_of(rows[0]), rows[0].revision
        opened = [
            Kept(
                seal.open(row.sealed, _place(revision, n)),
                row.added,
                row.origin,
                row.reference,
                row.traced and seal.open(row.traced, f"tracing of {_place(revision, n)}"),
            )
            for n, row in enumerate(rows)
        ]
        return Enrolment(revision, opened)

    def create(self, connection: sa.Connection, signer: str) -> Row:
        """A row without references, for a transaction that is `alone` and goes on to `put` some."""
        fingerprint, now = connection.execute(_CURRENT_KEY).one().fingerprint, time.time()
        name = self.caller.stored_name(signer)
        row = {"name": name, "kind": "", "reference_count": 0, "revision": "", "created": now}
        row |= {"updated": now, "rejections": 0, "locked_until": 0, "acceptances": 0}
        row |= {
            "tenant": self.caller.tenant,
            "sealed_by": fingerprint,
            "secret": Seal(name).wrapped(self._keyring.key(fingerprint)),
        }
        return connection.execute(signers.insert().returning(signers), row).one()

    def put(
        self,
        connection: sa.Connection,
        row: Row,
        kept: Sequence[Kept],
        seal: Seal,
        revision: str | None = None,
        **changes: Any,
    ) -> Row:
        """Replace a locked signer's references, and make other `changes` to their row."""
        revision, last, sealed = revision or secrets.token_hex(12), row.last_reference, []
        for n, each in enumerate(kept):
            last += not each.id
            about = {"id": each.id or last, "added": each.added, "origin": each.origin}
            closed = seal.close(each.packed, _place(revision, n))
            traced = each.traced and seal.close(each.traced, f"tracing of {_place(revision, n)}")
            sealed.append(
                about | {"signer": row.id, "number": n, "sealed": closed, "traced": traced}
            )
        connection.execute(references.delete().where(references.c.signer == row.id))
        connection.execute(references.insert(), sealed)
        update = signers.update().where(signers.c.id == row.id).returning(signers)
        changes |= {"revision": revision, "reference_count": len(kept), "last_reference": last}
        return connection.execute(update, changes).one()

    def check(self) -> None:
        """Raise `StoreError` unless this process has the store's keys, and can write to it."""
        self.database.require_room()
        with self.database.writing() as connection:
            touched = keys.update().values(checked=time.time()).returning(keys.c.fingerprint)
            for fingerprint in connection.scalars(touched).all():
                self._keyring.key(fingerprint)

    def rotate(self) -> int:
        """Each step leaves a whole store, so a rotation that was cut short can be run again."""
        with self.database.writing(alone=True) as connection:
            current = connection.execute(_CURRENT_KEY).one()
            used = sa.union(sa.select(keys.c.fingerprint), sa.select(retired_keys))
            newest = self._keyring.successor(current.fingerprint, set(connection.scalars(used)))
            values = {"fingerprint": newest, "number": current.number + 1}
            if newest != current.fingerprint:
                connection.execute(keys.insert(), values)

        done, last = 0, 0
        while True:
            stale = sa.select(signers).where(signers.c.id > last, signers.c.sealed_by != newest)
            batch = stale.order_by(signers.c.id).limit(_ROTATION_BATCH).with_for_update()
            with self.database.writing(alone=True) as connection:
                if connection.execute(_CURRENT_KEY).one().fingerprint != newest:
                    raise StoreError("another rotation has begun, and will finish this one's work")
                if not (rows := connection.execute(batch).all()):
                    old = keys.c.fingerprint != newest
                    retiring = sa.select(keys.c.fingerprint).where(old)
                    connection.execute(retired_keys.insert().from_select(["fingerprint"], retiring))
                    connection.execute(keys.delete().where(old))
                    return done
                for row in rows:
                    self._reseal(connection, row, newest)
            done, last = done + len(rows), rows[-1].id

    def _reseal(self, connection: sa.Connection, row: Row, fingerprint: str) -> None:
        old = self.seal_of(row)
        new = Seal(row.name, salt=old.salt)
        secret = new.wrapped(self._keyring.key(fingerprint))
        kept = self._enrolment(connection, row.name).references
        # The references are the same, so templates and resumed batches stay valid.
        self.put(connection, row, kept, new, row.revision, sealed_by=fingerprint, secret=secret)
        own = accepted.c.signer == row.id
        fingerprints = sa.select(accepted).where(own, accepted.c.sealed.is_not(None))
        for each in connection.execute(fingerprints).all():
            sealed = new.close(old.open(each.sealed, FINGERPRINT), FINGERPRINT)
            connection.execute(
                accepted.update().where(own, accepted.c.number == each.number), {"sealed": sealed}
            )
        for each in connection.execute(sa.select(cases).where(cases.c.signer == row.id)).all():
            sealed = new.close(old.open(each.sealed, case_place(each.id)), case_place(each.id))
            connection.execute(cases.update().where(cases.c.id == each.id), {"sealed": sealed})


def _place(revision: str, number: int) -> str:
    return f"reference {number} of {revision}"
