"""Connections and transactions. All that differs between SQLite and PostgreSQL is here."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from paraph._support.files import PathLike
from paraph.errors import StoreError, file_errors, import_extra
from paraph.store.locations import default_file, url_of
from paraph.store.schema import REVISION, VERSION_TABLE

_PATIENCE = 60
_PAUSE = 0.0005
_PRAGMAS: tuple[str, ...] = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
)
# On macOS, a plain sync leaves the data in the drive's cache.
_PRAGMAS += ("fullfsync = ON", "checkpoint_fullfsync = ON")
_OLDEST_SQLITE = (3, 35)
_POSTGRES_DEFAULTS = {"connect_timeout": "10", "client_encoding": "UTF8"}
_LEAST_FREE_BYTES = 8 * 2**20
_ABSENT = "there is no store here; enrolling a signer makes one"
# Any number serves, as long as all of paraph's processes agree on it.
_ADVISORY_LOCK = 0x706172617068


class Database:
    """`file` is SQLite's, or None. `name` is for messages, and holds no password."""

    def __init__(self, location: PathLike | None, *, create: bool) -> None:
        url = url_of(location)
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.file or url.set(drivername="postgresql", query={}))
        self._creates = create or self.file == default_file().absolute()
        options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 20}
        if self.file is None:
            import_extra("psycopg", "postgres", "a store in PostgreSQL")
            self._engine = sa.create_engine(
                url.set(query=_POSTGRES_DEFAULTS | dict(url.query)),
                # A row that was locked must be read as it now is, whatever the server's default.
                isolation_level="READ COMMITTED",
                # Behind a pooler, each transaction may get another session, without our statements.
                connect_args={"prepare_threshold": None},
                pool_pre_ping=True,
                **options,
            )
        else:
            self._prepare_file(self.file)
            self._engine = sa.create_engine(url, creator=self._connect_to_file, **options)
        # Threads that queue here get their turn at once, where SQLite would have them sleep.
        self._one_writer = threading.Lock() if self.file else nullcontext()
        self._process = os.getpid()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Each statement sees one state of the store, and the next may see another."""
        if self._process != os.getpid():  # a forked child must not share connections
            self._engine.dispose(close=False)
            self._process = os.getpid()
        try:
            with self._engine.connect() as connection:
                yield connection
        except (sa.exc.DBAPIError, sqlite3.Error, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(f"the store cannot be used: {cause}", source=self.name) from None

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[sa.Connection]:
        """One transaction. It must lock the rows that it relies on, or be `alone` among such."""
        with self._one_writer, self.reading() as connection, connection.begin():
            if self.file:
                _begin_writing(connection.connection.driver_connection)
            elif alone:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection

    def migrate(self) -> None:
        with self.reading() as connection:
            if (revision := _revision(connection)) == REVISION:
                return
            if revision is None:
                self._require_fit_for_new_store(connection)
        from alembic import command, config, util  # slow to import, and seldom needed

        settings = config.Config()
        scripts = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", scripts.replace("%", "%%"))
        with self.writing(alone=True) as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise StoreError(
                    "was written by a newer paraph; upgrade", source=self.name
                ) from None

    def scrub(self) -> None:
        """Clear SQLite's write-ahead log, which still holds pages as they were before."""
        if self.file:
            with self._one_writer, self.reading() as connection:
                deadline = time.monotonic() + _PATIENCE
                while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    if time.monotonic() > deadline:
                        raise StoreError(
                            "the change is made, but a long reader keeps old bytes in the file",
                            source=self.name,
                        )
                    time.sleep(_PAUSE)

    def require_room(self) -> None:
        """SQLite's log reuses its file, so a few writes still succeed on a full disk."""
        if self.file and shutil.disk_usage(self.file.parent).free < _LEAST_FREE_BYTES:
            raise StoreError("the disk is full", source=self.name)

    def close(self) -> None:
        self._engine.dispose()

    def _prepare_file(self, file: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and a store needs 3.35; "
                "use a newer Python, or PostgreSQL"
            )
        with file_errors(self.name):
            # Closing a file that SQLite has open would drop this process's locks on it.
            if not file.exists():
                if not self._creates:
                    raise StoreError(_ABSENT)
                file.parent.mkdir(0o700, parents=True, exist_ok=True)
                file.touch(0o600)

    def _require_fit_for_new_store(self, connection: sa.Connection) -> None:
        if not self._creates:
            raise StoreError(_ABSENT, source=self.name)
        if (
            self.file is None
            and (found := connection.scalar(sa.text("SHOW server_encoding"))) != "UTF8"
        ):
            cause = f"the database's encoding is {found}; create one with ENCODING 'UTF8'"
            raise StoreError(cause, source=self.name)

    def _connect_to_file(self) -> sqlite3.Connection:
        file = str(self.file)
        connection = sqlite3.connect(
            file, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
        )
        try:
            for pragma in _PRAGMAS:
                _when_free(connection, f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(
        sa.select(sa.column("version_num")).select_from(sa.table(VERSION_TABLE))
    )


def _begin_writing(connection: Any) -> None:
    # SQLite's own waits grow to 100 ms, in which a busy process takes the lock again and again.
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        _when_free(connection, "BEGIN IMMEDIATE")
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * _PATIENCE}")


def _when_free(connection: sqlite3.Connection, statement: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE)
