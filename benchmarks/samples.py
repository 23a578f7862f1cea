"""Real signatures of several sizes, for timing."""

import zipfile
from functools import cache

import numpy as np
from timing import CORPORA, load

import paraph

TASK_2, JAPANESE = "svc2004-task2", "sigwicomp2013-japanese"
# The corpus, and about how many points the query has.
SIZES = {
    "short": (TASK_2, 90),
    "usual": (TASK_2, 200),
    "ample": (TASK_2, 350),
    "long": ("sigcomp2009-online", 1000),
    "longest": (JAPANESE, 10**6),
}
_SCANS = {300: "cedar-writers-1-30", 600: "sigcomp2009-offline"}
_corpus_of: dict[str, str] = {}


@cache
def pens(size: str) -> list[paraph.Trajectory]:
    """A query, and then the genuine signatures of its writer."""
    name, points = SIZES[size]
    writers = [writer for writer in load(name).writers if writer.forged]
    if size == "longest":
        writer = max(writers, key=lambda w: max(map(len, (*w.genuine, *w.forged))))
        query = max((*writer.genuine, *writer.forged), key=len)
    else:
        writer = min(writers, key=lambda w: abs(np.mean(list(map(len, w.genuine[:6]))) - points))
        query = writer.genuine[5]
    return _noted(name, [query, *(each for each in writer.genuine if each is not query)])


@cache
def scans(dpi: int) -> list[paraph.Scan]:
    with zipfile.ZipFile(CORPORA / f"{_SCANS[dpi]}.zip") as archive:
        names = sorted(
            n
            for n in archive.namelist()
            if "original_9_" in n or (n.endswith("008.png") and "genuine" in n)
        )
        return _noted(
            _SCANS[dpi],
            [paraph.Scan(paraph.read(archive.read(n)).pixels, source=n) for n in names[:6]],
        )


def file_of(signature) -> bytes:
    with zipfile.ZipFile(CORPORA / f"{_corpus_of[signature.source]}.zip") as archive:
        return archive.read(signature.source)


def _noted(corpus: str, signatures: list) -> list:
    _corpus_of.update({each.source: corpus for each in signatures})
    return signatures
