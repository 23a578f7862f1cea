"""Verifying in a small and a large store, and the service under load."""

import asyncio
import base64
import copy
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from samples import TASK_2, file_of, pens, scans
from timing import heading, load, race

import paraph
from paraph.formats.paraph_json import to_document
from paraph.store.packing import pack
from paraph.store.vault import Kept

_SECONDS, _CONNECTIONS, _SIGNERS = 10, 8, 10_000


def fill(
    store: paraph.Store, sets: list[list[paraph.Trajectory]], total: int, *, scrub: bool = True
) -> None:
    """Signer n gets the references of `sets`, in turn. One transaction spares the waits."""
    packed = [[Kept(pack(each), 0, "enrolled") for each in references] for references in sets]
    with store.database.writing(alone=True) as connection:
        for number in range(total):
            row = store.vault.create(connection, f"s{number}")
            store.vault.put(
                connection, row, packed[number % len(sets)], store.vault.seal_of(row), kind="pen"
            )
    if scrub:
        store.database.scrub()


def by_size(folder: Path) -> None:
    heading("Verifying in SQLite, with its log")
    query, *references = pens("usual")[:6]
    with paraph.Store(folder / "small.db") as small, paraph.Store(folder / "large.db") as large:
        jobs = {}
        for store, total in ((small, 10), (large, 100_000)):
            fill(store, [pens("short")[:1]], total - 1)
            store.enroll("ann", references)
            with store.database.reading() as connection:
                revision = store.vault.row(connection, "ann").revision

            def uncached(store=store, revision=revision) -> None:
                store.templates.forget(revision)
                store.verify("ann", copy.copy(query), guarded=False)

            jobs[f"{total:,} signers"] = lambda store=store: store.verify(
                "ann", copy.copy(query), guarded=False
            )
            jobs[f"{total:,} signers, template not cached"] = uncached
        times = race(jobs, rounds=10)
    for (label, seconds), few in zip(times.items(), [*times.values()][:2] * 2, strict=True):
        print(f"{label:<40}{1e3 * seconds:6.2f} ms{seconds / few:6.2f}x")


async def ask(stream, key: str, method: str, path: str, body: bytes) -> float:
    """The seconds to the whole answer. A bare client leaves the cores to the service."""
    (reader, writer), began = stream, time.perf_counter()
    head = f"{method} {path} HTTP/1.1\r\nHost: b\r\nAuthorization: Bearer {key}\r\n"
    writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
    answer = await reader.readuntil(b"\r\n\r\n")
    length = int(answer.lower().partition(b"content-length: ")[2].split()[0])
    content = await reader.readexactly(length)
    if answer[9:10] != b"2":
        raise SystemExit(content.decode())
    return time.perf_counter() - began


async def under_load(url: str, key: str, writers: list[paraph.Writer]) -> None:
    address = urlsplit(url)
    bodies = [
        [json.dumps({"signature": to_document(s)}).encode() for s in w.genuine[5:]] for w in writers
    ]
    streams = [
        await asyncio.open_connection(address.hostname, address.port) for _ in range(_CONNECTIONS)
    ]
    await ask(streams[0], key, "GET", "/healthz", b"")
    await asyncio.sleep(2)  # the other workers start too
    first = await ask(streams[0], key, "POST", "/v1/signers/s0/verifications", bodies[0][-1])
    print(f"{'The first verification':<44}{1e3 * first:7.1f} ms")
    streams = [
        await asyncio.open_connection(address.hostname, address.port) for _ in range(_CONNECTIONS)
    ]
    order, turn, waits = np.random.default_rng(0).permutation(_SIGNERS), count(), []
    began = time.perf_counter()

    async def client(stream) -> None:
        while time.perf_counter() < began + _SECONDS:
            lap, place = divmod(next(turn), _SIGNERS)
            number = order[place]
            body = bodies[number % len(writers)][(number // len(writers) + lap) % 14]
            waits.append(
                await ask(stream, key, "POST", f"/v1/signers/s{number}/verifications", body)
            )

    await asyncio.gather(*map(client, streams))
    middle, slow = 1e3 * np.percentile(waits, [50, 99])
    print(f"{len(waits) / _SECONDS:.0f} a second; median {middle:.0f} ms, p99 {slow:.0f} ms")

    for label, (query, *references) in (
        ("usual", pens("usual")),
        ("longest", pens("longest")),
        ("scan", scans(300)),
    ):
        texts = [
            file_of(each).decode() if label != "scan" else data_url(each) for each in references[:5]
        ]
        enrol = await ask(
            streams[0],
            key,
            "PUT",
            f"/v1/signers/{label}",
            json.dumps({"references": texts}).encode(),
        )
        path = f"/v1/signers/{label}/verifications"
        verify = min([await ask(streams[0], key, "POST", path, file_of(query)) for _ in range(4)])
        print(f"Enrol and verify alone, {label:<20}{1e3 * enrol:7.1f} ms{1e3 * verify:7.1f} ms")


def data_url(scan: paraph.Scan) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(file_of(scan)).decode()


def service(folder: Path) -> None:
    heading(
        f"The service with {_SIGNERS:,} signers, {_CONNECTIONS} connections, no template cached"
    )
    writers = list(load(TASK_2).writers)
    with paraph.Store(folder / "served.db") as store:
        fill(store, [list(writer.genuine[:5]) for writer in writers], _SIGNERS)
    with serving(folder / "served.db") as (url, key, process):
        asyncio.run(under_load(url, key, writers))
        most = max(each.memory_info().rss for each in (process, *process.children()))
        print(f"The largest process holds {most / 1e6:.0f} MB")


@contextmanager
def serving(store: Path) -> Iterator[tuple[str, str, psutil.Process]]:
    """The service's address, its key and its process."""
    words = [sys.executable, "-m", "paraph", "serve", "--port=0", "--json", f"--store={store}"]
    environment = os.environ | {"PARAPH_API_KEY": ""}
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            lines = takewhile(lambda line: line != "}\n", server.stdout)
            announced = json.loads("".join(lines) + "}")
            yield announced["url"], announced["key"], psutil.Process(server.pid)
        finally:
            server.terminate()


def main() -> None:
    for part in (service, by_size):
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
