import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

import paraph


@pytest.fixture(scope="session")
def postgres():
    """A real server of our own, on a Unix socket. Gives the socket's folder."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    found = shutil.which("pg_ctl", path=os.pathsep.join([*debian, os.environ["PATH"]]))
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    # The server refuses to run as root.
    user = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)

        def control(*words):
            command = [found, "-D", f"{folder}/data", "-s", *words]
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **user)

        control("initdb", "-o", "-A trust -U paraph -E UTF8 --no-sync")
        control("start", "-l", f"{folder}/log", "-o", f"-h '' -k {folder}")
        try:
            yield folder
        finally:
            control("stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path, monkeypatch):
    monkeypatch.setenv("PARAPH_KEY_FILE", str(tmp_path / "key"))
    if request.param == "sqlite":
        return str(tmp_path / "signers.db")
    folder, name = request.getfixturevalue("postgres"), f"test_{secrets.token_hex(4)}"
    with psycopg.connect(host=folder, user="paraph", dbname="postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    return f"postgresql://paraph@/{name}?host={folder}"


@pytest.fixture
def store(location, references):
    with paraph.Store(location) as opened:
        opened.enroll("ann", references)
        yield opened
