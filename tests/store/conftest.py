import pytest

import paraph


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path, monkeypatch):
    monkeypatch.setenv("PARAPH_KEY_FILE", str(tmp_path / "key"))
    if request.param == "sqlite":
        return str(tmp_path / "signers.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def store(location, references):
    with paraph.Store(location) as opened:
        opened.enroll("ann", references)
        yield opened
