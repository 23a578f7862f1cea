"""Reading, enrolling and verifying through the library."""

import copy
import io
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from dtaidistance import dtw_ndim
from PIL import Image
from samples import SIZES, file_of, pens, scans
from timing import heading, race

import paraph
from paraph.formats import inkml, named_table, paraph_json
from paraph.ink.time_functions import time_functions

_MOST_CALLS = 4000


def fresh(signature: paraph.Trajectory) -> Iterator[paraph.Trajectory]:
    """paraph remembers what it derives from a signature, so each call needs a copy of its own."""
    return iter(
        [copy.copy(signature) for _ in range(_MOST_CALLS * 100 // max(len(signature), 100) + 9)]
    )


def against_plain_dtw(size: str, count: int) -> None:
    query, *references = pens(size)[: count + 1]
    template, known = paraph.enroll(references), [time_functions(r).copy() for r in references]
    template.verify(query)
    ours, theirs = fresh(query), fresh(query)

    def on_dtaidistance() -> list[float]:
        signals = time_functions(next(theirs)).copy()
        return [dtw_ndim.distance_fast(signals, reference) for reference in known]

    jobs = {
        "enroll": lambda: paraph.enroll(map(copy.copy, references)),
        "verify": lambda: template.verify(next(ours)),
        "batch": lambda: template.scores([copy.copy(query) for _ in range(20)]),
        "peer": on_dtaidistance,
    }
    times = race(jobs, rounds=1 if len(query) > 5000 else 3)
    figures = (times["enroll"], times["verify"], times["batch"] / 20)
    row = "".join(f"{1e3 * seconds:11.2f}" for seconds in figures)
    print(f"{len(query):>7}{count:>12}{row}{times['peer'] / times['verify']:19.1f}x", flush=True)


def every_method() -> None:
    heading("Every method, five references")
    print(f"{'':<24}{'enroll, ms':>11}{'verify, ms':>11}")
    cases = [
        (f"{m}, {size}", m, pens(size))
        for m in ("default", "dtw", "kernel-fusion", "hsmm")
        for size in ("usual", "long")
    ]
    cases += [(f"default, scan at {dpi} dpi", "default", scans(dpi)) for dpi in (300, 600)]
    for label, method, (query, *references) in cases:
        others = pens("short")[:5] if method == "kernel-fusion" else []

        def enroll(references=references, method=method, others=others) -> paraph.Template:
            return paraph.enroll(map(copy.copy, references[:5]), method=method, others=others)

        verify = enroll().verify
        verify(query)
        times = race({"enroll": enroll, "verify": lambda v=verify, q=query: v(copy.copy(q))})
        print(f"{label:<24}" + "".join(f"{time * 1e3:11.2f}" for time in times.values()))


def reading() -> None:
    heading("Reading")
    print(f"{'':<30}{'ms':>8}   times as fast as")

    def row(label: str, data: bytes, name: str = "", peer=None) -> None:
        jobs = {"ours": partial(paraph.read, data)} | (
            {"peer": lambda: peer(io.BytesIO(data))} if peer else {}
        )
        times = race(jobs)
        ratio = f"   {times['peer'] / times['ours']:.1f}x {name}" if peer else ""
        print(f"{label:<30}{1e3 * times['ours']:8.2f}{ratio}")

    for size in ("usual", "longest"):
        signature = pens(size)[0]
        points = f", {len(signature):,} points"
        row(
            "corpus file" + points,
            file_of(signature),
            "numpy.loadtxt",
            partial(np.loadtxt, skiprows=1),
        )
        row("CSV" + points, named_table.dumps(signature).encode(), "pandas.read_csv", pd.read_csv)
        row("JSON" + points, paraph_json.dumps(signature).encode())
        row("InkML" + points, inkml.dumps(signature).encode())
    row(
        "JPEG at 300 dpi",
        file_of(scans(300)[0]),
        "Pillow",
        lambda file: np.asarray(Image.open(file)),
    )


def main() -> None:
    heading("The default method, against plain DTW on NumPy and dtaidistance")
    print(
        f"{'points':>7}{'references':>12}{'enroll, ms':>11}{'verify, ms':>11}"
        f"{'in a batch':>11}{'times as fast':>20}"
    )
    for size in SIZES:
        for count in (1, 5, 19) if size == "usual" else (5,):
            against_plain_dtw(size, count)
    every_method()
    reading()
