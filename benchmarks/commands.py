"""Whole processes of the command line, with their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from samples import JAPANESE, TASK_2, file_of, pens, scans
from timing import CORPORA, heading

# A child inherits its parent's peak memory, so a small process starts the command.
_MEASURE = """import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(status, time.perf_counter() - began, peak)"""


def command(
    label: str, *arguments: object, rounds: int = 2, fails: bool = False, **environment: str
) -> None:
    python(label, "-m", "paraph", *arguments, rounds=rounds, fails=fails, **environment)


def python(
    label: str, *arguments: object, rounds: int = 2, fails: bool = False, **environment: str
) -> None:
    words = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    runs = []
    for _ in range(rounds):
        finished = subprocess.run(
            words, capture_output=True, text=True, env=os.environ | environment, check=True
        )
        status, seconds, kilobytes = map(float, finished.stdout.split())
        if (status > 1) != fails:
            raise SystemExit(f"{label}: {finished.stderr}")
        runs.append((seconds, kilobytes / 1000))
    print(f"{label:<52}{min(runs)[0]:6.2f} s{min(runs)[1]:6.0f} MB", flush=True)


def main() -> None:
    heading("Command line, whole process")
    python("import numba, for comparison", "-c", "import numba", rounds=5)
    command("--help", "--help")
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), {}
        for label, signatures in (
            ("usual", pens("usual")),
            ("longest", pens("longest")),
            ("scans", scans(300)),
        ):
            files[label] = [
                folder / f"{label}{n}{Path(s.source).suffix}" for n, s in enumerate(signatures[:6])
            ]
            for file, signature in zip(files[label], signatures, strict=False):
                file.write_bytes(file_of(signature))
            command(f"compare, {label}", "compare", *files[label])
            if label != "longest":
                cache = str(folder / f"cache-{label}")
                command(
                    "  the first run", "compare", *files[label], rounds=1, NUMBA_CACHE_DIR=cache
                )

        store = f"--store={folder / 's.db'}"
        command("enroll", "enroll", "ann", *files["usual"][1:], "--replace", store)
        command("verify", "verify", "ann", files["usual"][0], store)
        for workers in (1, 2):
            manifest = folder / f"{time.time_ns()}.csv"
            manifest.write_text(f"ann,{files['usual'][0]}\n" * 10_000)
            batch = ["verify", "--batch", manifest, store, f"--workers={workers}"]
            command(f"verify --batch, 10,000 rows, {workers} workers", *batch, rounds=1)
    for corpus, protocol in (
        (TASK_2, "first-5"),
        (TASK_2, "random-5"),
        (JAPANESE, "first-5"),
        ("cedar-writers-1-30", "first-5"),
    ):
        command(
            f"evaluate {corpus}, {protocol}",
            "evaluate",
            CORPORA / f"{corpus}.zip",
            f"--protocol={protocol}",
            rounds=1,
        )
