import secrets

import httpx
import pytest

import paraph


@pytest.fixture
def client_with(service):
    opened = []

    def connect(secret):
        headers = {"Authorization": f"Bearer {secret}"}
        opened.append(
            httpx.Client(base_url=service["url"], headers=headers, timeout=60, trust_env=False)
        )
        return opened[-1]

    yield connect
    for each in opened:
        each.close()


@pytest.fixture
def client(service, client_with):
    return client_with(service["key"])


@pytest.fixture
def new_tenant(service):
    """Gives the secret of a key that administers a tenant of its own."""

    def make():
        with paraph.Store(service["store"], tenant=secrets.token_hex(4)) as store:
            return store.api_keys.make("admin", "administer").secret

    return make


@pytest.fixture
def admin(client_with, new_tenant):
    return client_with(new_tenant())
