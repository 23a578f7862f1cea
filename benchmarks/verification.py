"""Reading, verifying and evaluating, through the library and the command line."""

import copy
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from dtaidistance import dtw_ndim
from timing import CORPORA, heading, load, race

import paraph
from paraph.ink.time_functions import time_functions

_MOST_CALLS = 2000


def library(name: str, points: int, folder: Path) -> list[Path]:
    """Time a sixth signature of about so many points against the first five; give their files."""
    sixes = [writer.genuine[:6] for writer in load(name).writers if writer.forged]
    *references, query = min(sixes, key=lambda six: abs(np.mean(list(map(len, six))) - points))
    with zipfile.ZipFile(CORPORA / f"{name}.zip") as archive:
        files = [Path(archive.extract(each.source, folder)) for each in (query, *references)]
    template = paraph.enroll(references)
    template.verify(query)
    known = [time_functions(reference).copy() for reference in references]

    def on_dtaidistance() -> list[float]:
        signals = time_functions(next(theirs)).copy()
        return [dtw_ndim.distance_fast(signals, reference) for reference in known]

    # paraph remembers what it derives from a signature, so each call gets a fresh copy. They are
    # made beforehand for the two rivals, as copying is no part of either.
    def fresh() -> Iterator[paraph.Trajectory]:
        return iter([copy.copy(query) for _ in range(_MOST_CALLS)])

    ours, theirs = fresh(), fresh()
    times = race(
        {
            "read": partial(paraph.read, files[0]),
            "loadtxt": partial(np.loadtxt, files[0], skiprows=1),
            "enroll": lambda: paraph.enroll(map(copy.copy, references)),
            "verify": lambda: template.verify(next(ours)),
            "peer": on_dtaidistance,
        }
    )
    print(
        f"{name:<24}{len(query):>7}"
        + "".join(f"{times[job] * 1e3:11.2f}" for job in ("read", "enroll", "verify"))
        + f"{times['loadtxt'] / times['read']:18.1f}x{times['peer'] / times['verify']:23.1f}x"
    )
    return files


def other_methods() -> None:
    writer = load("svc2004-task2").writers[1]
    *references, query = writer.genuine[:6]
    heading(f"Every method, five references and five forgeries, {len(query)} points")
    print(f"{'':<24}{'enroll, ms':>11}{'verify, ms':>11}")
    for method in ("default", "dtw", "kernel-fusion", "hsmm"):

        def enroll(method: str = method) -> paraph.Template:
            known, forged = (map(copy.copy, each) for each in (references, writer.forged[:5]))
            return paraph.enroll(known, method=method, forgeries=forged)

        verify = enroll().verify
        verify(query)
        times = race({"enroll": enroll, "verify": lambda verify=verify: verify(copy.copy(query))})
        print(f"{method:<24}" + "".join(f"{time * 1e3:11.2f}" for time in times.values()))


def command(label: str, *arguments: object) -> None:
    def run() -> None:
        words = [sys.executable, "-m", "paraph", *map(str, arguments)]
        finished = subprocess.run(words, capture_output=True, text=True, check=False)
        if finished.returncode > 1:
            raise SystemExit(finished.stderr)

    run()
    print(f"{label:<52}{race({label: run}, rounds=2)[label]:6.2f} s", flush=True)


def main() -> None:
    names = ("svc2004-task2", "sigcomp2009-online", "sigwicomp2013-japanese")
    with tempfile.TemporaryDirectory() as folder:
        heading("Library, five references")
        print(
            f"{'':<24}{'points':>7}{'read, ms':>11}{'enroll, ms':>11}{'verify, ms':>11}"
            f"{'read vs loadtxt':>19}{'verify vs dtaidistance':>24}"
        )
        library(names[0], 90, Path(folder))
        sizes = zip(names, (200, 1000, 3000), strict=True)
        files = {name: library(name, points, Path(folder)) for name, points in sizes}
        other_methods()

        heading("Command line, whole process")
        command("--help", "--help")
        command("demo", "demo")
        for name in names:
            command(f"compare, {name}", "compare", *files[name])
        for name in names:
            command(f"evaluate {name}", "evaluate", CORPORA / f"{name}.zip")
        task2 = CORPORA / f"{names[0]}.zip"
        command(
            f"evaluate {names[0]} --protocol random-5", "evaluate", task2, "--protocol=random-5"
        )


if __name__ == "__main__":
    main()
