"""Models of the default method that have not seen the writers whom they judge.

They are kept in build/held-out, under a digest of the source, and trained when first needed.
"""

import hashlib
from pathlib import Path

from timing import load as corpus

import paraph

TASK_1, TASK_2 = "svc2004-task1", "svc2004-task2"
SIGCOMP, JAPANESE = "sigcomp2009-online", "sigwicomp2013-japanese"
TESTED = (TASK_2, TASK_1, SIGCOMP, JAPANESE)


def training_corpora(without: str) -> list[paraph.Corpus]:
    return [corpus(name) for name in (*TESTED, "svc2004-sample") if name != without]


def left_out(name: str) -> paraph.PenModel:
    return _trained(f"without-{name}", training_corpora(name))


def kept(name: str, *folders: str) -> Path:
    """Where to keep a file that depends on the source in these folders."""
    source, digest = Path(paraph.__file__).parent, hashlib.sha256()
    for folder in folders:
        for file in sorted((source / folder).rglob("*.py")):
            digest.update(file.read_bytes())
    path = Path("build/held-out") / digest.hexdigest()[:12] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _trained(label: str, corpora: list[paraph.Corpus]) -> paraph.PenModel:
    path = kept(f"{label}.npz", "dtw", "formats", "ink", "methods/learned/pen", "training")
    if not path.exists():
        paraph.train(corpora).save(path)
    return paraph.PenModel.load(path)
