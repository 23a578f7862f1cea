"""Overload, health and shutdown."""

import asyncio
import io
import os
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from PIL import Image

import paraph
from paraph.formats import images
from paraph.formats.paraph_json import to_document
from paraph.service import create_app
from paraph.service.routes import watching
from paraph.store.keyring import new_key


@pytest.fixture(scope="module")
def huge_picture():
    Image.new("1", (8000, 8000), 1).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def ask(app, method, path, **options):
    async def send():
        transport, headers = httpx.ASGITransport(app), {"Authorization": "Bearer key"}
        async with httpx.AsyncClient(
            transport=transport, base_url="http://test", headers=headers
        ) as client:
            return await client.request(method, path, **options)

    return asyncio.run(send())


def stalled_upload(service, length):
    url = httpx.URL(service["url"])
    connection = socket.create_connection((url.host, url.port))
    lines = ["POST /v1/findings HTTP/1.1", "Host: test", f"Authorization: Bearer {service['key']}"]
    connection.sendall("\r\n".join([*lines, f"Content-Length: {length}", "", "x"]).encode())
    return connection


def test_too_much_work_is_refused_before_a_picture_is_decoded(tmp_path, huge_picture, monkeypatch):
    with paraph.Store(tmp_path / "s.db") as store:
        app = create_app(store, "key")
        monkeypatch.setattr(images, "_decoded", None)
        reply = ask(app, "PUT", "/v1/signers/ann", files=[("references", huge_picture)] * 8)
    assert (reply.status_code, "too much work" in reply.text) == (413, True)


def test_slow_work_queues_apart_and_only_so_far(admin, huge_picture, references, signer):
    admin.put("/v1/signers/ann", json={"references": list(map(to_document, references))})

    def enrol(_):
        # The first reference is damaged, so that this costs the test little.
        files = [("references", huge_picture[: len(huge_picture) * 9 // 10])] + [
            ("references", huge_picture)
        ] * 2
        return admin.put("/v1/signers/big", files=files)

    with ThreadPoolExecutor(40) as pool:
        heavy = [pool.submit(enrol, n) for n in range(40)]
        ordinary = admin.post(
            "/v1/signers/ann/verifications", json={"signature": to_document(signer.genuine(5))}
        )
        assert (ordinary.status_code, all(each.done() for each in heavy)) == (200, False)
    replies = [each.result() for each in heavy]
    assert {each.status_code for each in replies} == {422, 503}
    assert all(int(each.headers["Retry-After"]) > 0 for each in replies if each.status_code == 503)


def test_stalled_uploads_hold_bounded_room_and_do_not_block_shutdown(serving, tmp_path):
    with serving(tmp_path / "s.db", "--workers=1") as service:
        held = [stalled_upload(service, 32 * 2**20) for _ in range(2)]
        time.sleep(0.3)
        with stalled_upload(service, 32 * 2**20) as refused:
            assert b" 503 " in refused.recv(99)
        headers = {"Authorization": f"Bearer {service['key']}"}
        small = httpx.post(
            f"{service['url']}v1/findings", content=b"x", headers=headers, trust_env=False
        )
        assert small.status_code == 422
        service["process"].terminate()
        service["process"].wait(15)
        for each in held:
            each.close()


def test_health_fails_with_a_full_disk_or_a_stale_key(tmp_path, monkeypatch):
    old, new = new_key(), new_key()
    with paraph.Store(tmp_path / "s.db", key=old) as store:
        app = create_app(store, "key")
        assert ask(app, "GET", "/healthz").status_code == 200
        with monkeypatch.context() as patch:
            patch.setattr(shutil, "disk_usage", lambda _: psutil.disk_usage("/")._replace(free=0))
            assert ask(app, "GET", "/healthz").status_code == 503
        with paraph.Store(tmp_path / "s.db", key=f"{new},{old}") as other:
            other.rotate_key()
        assert ask(app, "GET", "/healthz").status_code == 503


def test_health_answers_while_postgresql_is_frozen(postgres_url, monkeypatch):
    monkeypatch.setattr(watching, "_PATIENCE", 0.3)
    with paraph.Store(postgres_url) as store:
        app = create_app(store, "key")
        with store.database.reading() as connection:
            backend = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        os.kill(backend, signal.SIGSTOP)
        try:
            assert ask(app, "GET", "/healthz").status_code == 503
        finally:
            os.kill(backend, signal.SIGCONT)
            time.sleep(0.3)
