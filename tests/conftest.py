import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path

import psycopg
import pytest
from hypothesis import settings

import paraph

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PARAPH_KEY", "PARAPH_API_KEY", "PARAPH_KEY_FILE", "PARAPH_TENANT"):
            patch.delenv(name, raising=False)
        folder = tmp_path_factory.mktemp("data")
        patch.setenv("XDG_DATA_HOME", str(folder))
        patch.setenv("PARAPH_STORE", str(folder / "signers.db"))
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def corpus_path():
    def find(name):
        folder = Path(os.environ.get("PARAPH_CORPORA", ROOT.parent / "shared" / "corpora"))
        path = folder.resolve() / f"{name}.zip"
        if not path.exists():
            is_expected = os.environ.get("CI") and folder.name != "none"
            give_up = pytest.fail if is_expected else pytest.skip
            give_up(f"{path} is absent; set PARAPH_CORPORA to the folder that holds it")
        return path

    return find


@pytest.fixture(scope="session")
def real_corpus(corpus_path):
    return cache(lambda name: paraph.read_corpus(corpus_path(name)))


@pytest.fixture(scope="session")
def signer():
    return paraph.SyntheticSigner(3)


@pytest.fixture(scope="session")
def references(signer):
    return [signer.genuine(number) for number in range(5)]


@pytest.fixture(scope="session")
def changed():
    """A copy of a signature with some fields replaced."""
    return lambda signature, **fields: paraph.Trajectory(**(vars(signature) | fields))


@pytest.fixture
def corpus_folder(tmp_path):
    """Three synthetic writers, with eleven genuine signatures and four forgeries each."""
    for seed, name in enumerate(["ann", "bo", "cy"]):
        signer = paraph.SyntheticSigner(seed)
        for kind, sign, count in (("genuine", signer.genuine, 11), ("forged", signer.forgery, 4)):
            folder = tmp_path / "mine" / name / kind
            folder.mkdir(parents=True)
            for number in range(1, count + 1):
                paraph.write(sign(number), folder / f"{number}.json")
    return tmp_path / "mine"


@pytest.fixture(scope="session")
def run():
    """Run the real command in a process of its own."""

    def command(*arguments, **options):
        words = [sys.executable, "-m", "paraph", *map(str, arguments)]
        finished = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
        # Whether a command has to compile depends on the tests before it.
        finished.stderr = re.sub(r"Compiling for this.*\n", "", finished.stderr)
        return finished

    return command


@pytest.fixture(scope="session")
def serving():
    """Runs `paraph serve` with two workers on a free port of loopback."""

    @contextmanager
    def serve(store, *options):
        words = [sys.executable, "-m", "paraph", "serve", "--port=0", "--workers=2", "--json"]
        with subprocess.Popen(
            [*words, f"--store={store}", *options], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                announced = "".join(takewhile(lambda line: line != "}\n", server.stdout))
                yield json.loads(announced + "}") | {"process": server}
            finally:
                server.terminate()

    return serve


@pytest.fixture(scope="session")
def service(serving, tmp_path_factory):
    store = tmp_path_factory.mktemp("service") / "signers.db"
    with serving(store, "--allow-origin=https://app.example.com") as announced:
        yield announced | {"store": store}


@pytest.fixture(scope="session")
def program():
    def find(name, *folders):
        if found := shutil.which(name, path=os.pathsep.join([*folders, os.environ["PATH"]])):
            return found
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def postgres(program):
    """A real server of our own, on a Unix socket. Gives the socket's folder."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    found = program("pg_ctl", *debian)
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


@pytest.fixture
def new_database(postgres):
    """Makes an empty database, with these options of CREATE DATABASE, and gives its URL."""

    def create(options=""):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(
            host=postgres, user="paraph", dbname="postgres", autocommit=True
        ) as admin:
            admin.execute(f"CREATE DATABASE {name} {options}")
        return f"postgresql://paraph@/{name}?host={postgres}"

    return create


@pytest.fixture
def postgres_url(new_database, tmp_path, monkeypatch):
    monkeypatch.setenv("PARAPH_KEY_FILE", str(tmp_path / "key"))
    return new_database()


@pytest.fixture(scope="session")
def node_tool(program):
    """Runs one of the tools that package.json names."""

    def call(name, *words, **options):
        command = [program(name, str(ROOT / "node_modules/.bin")), *words]
        finished = subprocess.run(command, capture_output=True, text=True, **options)
        assert finished.returncode == 0, finished.stdout + finished.stderr

    return call
