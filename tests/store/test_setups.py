"""Mistakes in setting a store up, and the ways in which databases are really run."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

import paraph
from paraph.store.keyring import new_key


def test_keys_in_the_wrong_order_do_not_rotate(tmp_path):
    old, new, file = new_key(), new_key(), tmp_path / "s.db"

    def rotate(*keys):
        with paraph.Store(file, key=",".join(keys)) as store:
            return store.rotate_key()

    paraph.Store(file, key=old).close()
    with pytest.raises(paraph.StoreError, match="NEW,OLD"):
        rotate(old, new)
    assert [rotate(new, old), rotate(new, old)] == [0, 0]
    with pytest.raises(paraph.StoreError, match="NEW,OLD"):
        rotate(old, new)


def test_an_empty_key_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAPH_KEY", "")
    with pytest.raises(paraph.StoreError, match="PARAPH_KEY: is empty"):
        paraph.Store(tmp_path / "s.db")
    assert not list(tmp_path.glob("*.key"))


@pytest.mark.parametrize(
    "command", ["signers list", "signers export out.jsonl", "log", "keys rotate"]
)
def test_a_mistyped_store_is_not_made(run, tmp_path, command):
    finished = run(*command.split(), "--store=typo.db", cwd=tmp_path)
    assert (finished.returncode, "no store here" in finished.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(paraph.StoreError, match=r"needs 3\.35"):
        paraph.Store(tmp_path / "s.db")


def test_sqlite_syncs_fully(tmp_path):
    with paraph.Store(tmp_path / "s.db") as store, store.database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_an_export_that_is_cut_short_leaves_nothing(tmp_path, references, ending):
    with paraph.Store(tmp_path / "s.db") as store:
        store.enroll("ann", references)
    (folder := tmp_path / "out").mkdir()
    script = f"""
import os, paraph
def names():
    yield "ann"
    os.kill(os.getpid(), {int(ending)})
paraph.export_signers(paraph.Store("../s.db"), "all.jsonl", names())
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == -ending
    assert not list(folder.iterdir())


def test_libpq_strings_and_several_hosts_reach_postgresql(
    postgres, postgres_url, tmp_path, monkeypatch, references
):
    monkeypatch.chdir(tmp_path)
    name, quoted = sa.make_url(postgres_url).database, postgres.replace("/", "%2F")
    with paraph.Store(f"host={postgres} dbname={name} user=paraph password=secret") as store:
        store.enroll("ann", references[:1])
        assert "secret" not in store.database.name
    with paraph.Store(f"postgresql://paraph@{quoted}:1,{quoted}:5432/{name}") as store:
        assert store.signer("ann").references == 1
    with pytest.raises(paraph.StoreError, match="malformed"):
        paraph.Store("Server=db;Password=secret")
    assert [each.name for each in tmp_path.iterdir()] == ["key"]


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_named(new_database, encoding):
    url = new_database(f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(paraph.StoreError, match=f"encoding is {encoding}"):
        paraph.Store(url, key=new_key())


def test_verifications_at_once_under_a_default_of_repeatable_read(postgres_url, signer, references):
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        name = admin.info.dbname
        admin.execute(
            f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'"
        )
    with paraph.Store(postgres_url) as store, ThreadPoolExecutor(6) as pool:
        store.enroll("ann", references)
        verdicts = pool.map(
            lambda n: store.verify("ann", signer.genuine(n), guarded=False), range(5, 35)
        )
        assert len({each.id for each in verdicts}) == 30


@pytest.fixture
def pooled_url(program, postgres, postgres_url):
    """A real PgBouncer in transaction mode, on a Unix socket, with one session for all clients."""
    user = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)
        settings = Path(folder) / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host={postgres} user=paraph\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\n"
            "listen_port = 5432\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        words = [program("pgbouncer", "/usr/sbin"), "--quiet", settings]
        with subprocess.Popen(words, **user) as pooler:
            while not list(Path(folder).glob(".s.PGSQL.5432")) and pooler.poll() is None:
                time.sleep(0.05)
            yield postgres_url.replace(postgres, folder)
            pooler.kill()


def test_rotation_works_through_pgbouncer(pooled_url, references):
    with paraph.Store(pooled_url) as store:
        for number in range(12):
            store.enroll(str(number), references[:1])
        with paraph.Store(pooled_url) as other:
            assert [other.rotate_key(), store.rotate_key()] == [12, 12]
