import httpx
import pytest


@pytest.fixture
def client(service):
    headers = {"Authorization": f"Bearer {service['key']}"}
    with httpx.Client(
        base_url=service["url"], headers=headers, timeout=60, trust_env=False
    ) as opened:
        yield opened
