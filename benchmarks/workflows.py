"""Learning, replay history, the review queue, tenants and documents, through each interface.

The store is timed at a usual size and at ten times that. Signatures are synthetic.
"""

import copy
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import httpx
from commands import command
from pages import saved
from stores import fill, serving
from timing import heading

import paraph
from paraph.formats.paraph_json import to_document

_ROUNDS = 9
ANN = paraph.SyntheticSigner(seed=1)


def milliseconds(job: Callable[[int], object], rounds: int = _ROUNDS) -> str:
    """The median. A store changes with each call, so the job is told which round it is."""
    times = []
    for number in range(rounds):
        began = time.perf_counter()
        job(number)
        times.append(time.perf_counter() - began)
    return f"{1e3 * statistics.median(times):9.1f}"


def prepare(store: paraph.Store, scale: int) -> None:
    """Ten accepted signatures, 100 cases and 100 tenants of ten signers, times the scale."""
    references = [ANN.genuine(n) for n in range(5)]
    for name in ("ann", "learner", "queued"):
        store.enroll(name, references)
    for n in range(10 * scale):
        store.verify("ann", ANN.genuine(10 + n), guarded=False)
    doubted = ANN.genuine(5)
    for _ in range(100 * scale):
        store.verify("queued", doubted, threshold=9, guarded=False)
    for n in range(100 * scale):
        fill(store.for_tenant(f"t{n}"), [references[:1]], 10, scrub=False)


def store_jobs(folder: Path, scale: int) -> None:
    heading(f"{10 * scale} accepted signatures, {100 * scale} cases and {100 * scale} tenants, ms")
    file, numbers = folder / f"{scale}.db", count(1000)
    fresh = [ANN.genuine(next(numbers)) for _ in range(4 * _ROUNDS)]
    bodies = [{"signature": to_document(each)} for each in fresh[2 * _ROUNDS :]]
    with paraph.Store(file) as store, serving(file) as (url, key, _):
        prepare(store, scale)
        cases = [case.id for case in store.cases()]
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.Client(base_url=f"{url}v1", headers=headers, trust_env=False) as client:

            def post(path: str, body: dict) -> None:
                client.post(path, json=body).raise_for_status()

            jobs = {
                "Verify, with the guards": (
                    lambda n: store.verify("ann", copy.copy(fresh[n])),
                    lambda n: post("/signers/ann/verifications", bodies[n]),
                ),
                "Learn": (
                    lambda n: store.learn("learner", fresh[_ROUNDS + n]),
                    lambda n: post("/signers/learner/learned", bodies[_ROUNDS + n]),
                ),
                "List a page of cases": (
                    lambda _: store.cases(),
                    lambda _: client.get("/cases").raise_for_status(),
                ),
                "Decide a case": (
                    lambda n: store.decide(cases[n], genuine=False),
                    lambda n: post(f"/cases/{cases[_ROUNDS + n]}/decision", {"genuine": False}),
                ),
                "List a tenant's signers": (
                    lambda _: store.signers(),
                    lambda _: client.get("/signers").raise_for_status(),
                ),
            }
            print(f"{'':<30}{'library':>9}{'HTTP':>9}")
            for label, ways in jobs.items():
                print(f"{label:<30}" + "".join(map(milliseconds, ways)), flush=True)
    paraph.write(ANN.genuine(next(numbers)), query := folder / "query.json")
    command("paraph verify", "verify", "ann", query, f"--store={file}", rounds=1)
    command("paraph learn", "learn", "learner", query, f"--store={file}", rounds=1)
    command("paraph review list", "review", "list", f"--store={file}", rounds=1)


def documents(folder: Path) -> None:
    heading("Signed one-page documents at 300 dpi")
    file, pages = folder / "documents.db", []
    for n in range(10):
        image = next(paraph.synthetic_page([ANN.genuine(5 + n)]).pages()).image
        pages.append(image.resize((2480, 3508)))
    files = {
        "pdf": [saved(page, "PDF") for page in pages],
        "jpg": [saved(page.convert("L"), "JPEG") for page in pages],
    }
    with paraph.Store(file) as store:
        store.enroll("ann", [paraph.synthetic_page([ANN.genuine(n)]) for n in range(5)])
    for ending, contents in files.items():
        for n, content in enumerate(contents):
            (folder / f"{n}.{ending}").write_bytes(content)
        for rows in (10, 100):
            manifest = folder / f"{ending}{rows}.csv"
            manifest.write_text("".join(f"ann,{n % 10}.{ending}\n" for n in range(rows)))
            batch = ("verify", "--batch", manifest, f"--store={file}")
            command(f"A batch of {rows} .{ending} files", *batch, rounds=1)
    with serving(file) as (url, key, _):
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.Client(base_url=f"{url}v1", headers=headers, trust_env=False, timeout=90) as web:
            for path in ("/findings", "/signers/ann/verifications?guarded=false"):

                def send(n: int, path: str = path) -> None:
                    web.post(path, content=files["pdf"][n]).raise_for_status()

                print(f"POST {path:<44}{milliseconds(send, 5)} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            store_jobs(Path(folder), scale)
        documents(Path(folder))
