import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from paraph.formats.paraph_json import to_document


def test_workers_share_a_store_and_end_with_their_service(store, location, serving, signer, run):
    with serving(location) as service:
        url, headers = service["url"], {"Authorization": f"Bearer {service['key']}"}

        def attempt(_):
            body = {"signature": to_document(signer.forgery(0))}
            return httpx.post(
                f"{url}v1/signers/ann/verifications", json=body, headers=headers, trust_env=False
            ).status_code

        with ThreadPoolExecutor(8) as pool:
            assert sorted(pool.map(attempt, range(12))) == [200] * 5 + [429] * 7
        assert "in use" in run("serve", "--store", location, "--port", httpx.URL(url).port).stderr

        def ask_for_ten_seconds():
            for _ in range(100):
                httpx.get(f"{url}healthz", trust_env=False)
                time.sleep(0.1)

        service["process"].kill()
        with pytest.raises(httpx.TransportError):
            ask_for_ten_seconds()
    assert len(store.log("ann")) == 5
