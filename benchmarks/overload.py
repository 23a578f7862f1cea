"""Ordinary verifications, while one worker is flooded with the largest requests that it takes."""

import io
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from itertools import takewhile

import httpx
import numpy as np
import psutil
from PIL import Image
from timing import heading

import paraph
from paraph.formats.paraph_json import to_document
from paraph.ink.rendering import on_paper

_SECONDS = 12


def huge_picture(number: int, mode: str) -> bytes:
    drawn = Image.fromarray(on_paper(paraph.SyntheticSigner(1).genuine(number), 7000, 30).pixels)
    sheet = Image.new("L", (8000, 8000), 255)
    sheet.paste(drawn, (100, 2000))
    sheet.convert(mode).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def floods() -> dict[str, tuple[int, dict]]:
    """Each with the number of its senders."""
    table = "x,y\n" + "".join(f"{n % 977},{n * n % 331}\n" for n in range(190_000))
    return {
        "Nothing": (0, {}),
        "Pictures of 64 megapixels": (
            4,
            {"files": [("references", huge_picture(n, "1")) for n in range(2)]},
        ),
        "The same in colour, transparent": (
            4,
            {"files": [("references", huge_picture(0, "RGBA"))]},
        ),
        "Bodies of 30 MB, of pen data": (
            40,
            {"content": json.dumps({"references": [table] * 17}).encode()},
        ),
    }


def measure(client: httpx.Client, worker: psutil.Process, senders: int, body: dict) -> str:
    statuses, waits, memory, end = Counter(), [], 0, time.monotonic() + _SECONDS

    def flood(number: int) -> None:
        while time.monotonic() < end:
            reply = client.put(f"/v1/signers/flood{number}?replace=true", **body)
            statuses[reply.status_code] += 1
            time.sleep(min(int(reply.headers.get("Retry-After", 0)), 2))

    threads = [threading.Thread(target=flood, args=(n,)) for n in range(senders)]
    for thread in threads:
        thread.start()
    while time.monotonic() < end or any(each.is_alive() for each in threads):
        query = to_document(paraph.SyntheticSigner(1).genuine(time.monotonic_ns() % 10**9))
        reply = client.post("/v1/signers/ann/verifications?threshold=-3", json={"signature": query})
        waits.append(reply.raise_for_status().elapsed.total_seconds())
        memory = max(memory, worker.memory_info().rss)
    median, slow = 1000 * np.percentile(waits, [50, 99])
    return f"{median:8.0f}{slow:8.0f}{memory / 1e6:8.0f}  {dict(statuses)}"


def main() -> None:
    heading("Verifying under a flood, on one worker")
    print(f"{'Flood':<34}{'p50 ms':>8}{'p99 ms':>8}{'MB':>8}  Its replies")
    words = [sys.executable, "-m", "paraph", "serve", "--port=0", "--workers=1", "--json"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*words, f"--store={folder}/s.db"], stdout=subprocess.PIPE, text=True
        ) as server,
    ):
        try:
            served = json.loads("".join(takewhile(lambda line: line != "}\n", server.stdout)) + "}")
            headers = {"Authorization": f"Bearer {served['key']}"}
            with httpx.Client(
                base_url=served["url"], headers=headers, timeout=120, trust_env=False
            ) as client:
                references = [to_document(paraph.SyntheticSigner(1).genuine(n)) for n in range(5)]
                client.put("/v1/signers/ann", json={"references": references})
                for label, flood in floods().items():
                    print(
                        f"{label:<34}{measure(client, psutil.Process(server.pid), *flood)}",
                        flush=True,
                    )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
