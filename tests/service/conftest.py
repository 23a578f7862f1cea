import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile

import httpx
import pytest


@pytest.fixture(scope="session")
def serving():
    """Runs `paraph serve` on a free port of loopback, and gives what it announced."""

    @contextmanager
    def serve(store, *options):
        words = [
            sys.executable,
            "-m",
            "paraph",
            "serve",
            "--port=0",
            "--json",
            f"--store={store}",
            *options,
        ]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield json.loads(
                    "".join(takewhile(lambda line: line != "}\n", server.stdout)) + "}"
                )
            finally:
                server.terminate()

    return serve


@pytest.fixture(scope="session")
def service(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service") / "signers.db", "--workers=2") as announced:
        yield announced


@pytest.fixture
def client(service):
    headers = {"Authorization": f"Bearer {service['key']}"}
    with httpx.Client(
        base_url=service["url"], headers=headers, timeout=60, trust_env=False
    ) as opened:
        yield opened
