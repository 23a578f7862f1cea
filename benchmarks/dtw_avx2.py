"""The DTW figures with AVX-512 turned off, as on most laptops and servers."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from llvmlite.binding import get_host_cpu_features

_FOLDER = str(Path(__file__).parent)


def main() -> None:
    features = get_host_cpu_features()
    if not features.get("avx512f"):
        return  # the figures of `dtw` are these already
    kept = ",".join("+-"[not has or "512" in name] + name for name, has in features.items())
    with tempfile.TemporaryDirectory() as cache:
        settings = {"NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": kept}
        subprocess.run(
            [sys.executable, "-c", "import dtw; dtw.by_channels('with AVX2 only')"],
            env=os.environ | settings | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": _FOLDER},
            check=True,
        )
