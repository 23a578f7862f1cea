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
_FOLDS = 3


def training_corpora(without: str) -> list[paraph.Corpus]:
    return [corpus(name) for name in (*TESTED, "svc2004-sample") if name != without]


def left_out(name: str) -> paraph.PenModel:
    return _trained(f"without-{name}", training_corpora(name))


class WriterDisjoint:
    """For Tasks 1 and 2: each third of their writers is judged by a model of all other writers."""

    name, calibrated = "default", True

    def __init__(self) -> None:
        self._models = {}
        for fold in range(_FOLDS):
            tested = [w for task in (TASK_1, TASK_2) for w in corpus(task).writers[fold::_FOLDS]]
            rest = [
                paraph.Corpus(each.name, [w for w in each.writers if w not in tested])
                for each in training_corpora("")
            ]
            model = _trained(f"fold-{fold}", rest)
            self._models |= {signature: model for w in tested for signature in w.genuine}

    def enroll(self, references, **more):
        return self._models[references[0]].enroll(references, **more)


def kept(name: str, *folders: str) -> Path:
    """Where to keep a file that depends on the source in these folders."""
    source, digest = Path(paraph.__file__).parent, hashlib.sha256()
    for folder in folders:
        for file in sorted((source / folder).glob("*.py")):
            digest.update(file.read_bytes())
    path = Path("build/held-out") / digest.hexdigest()[:12] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _trained(label: str, corpora: list[paraph.Corpus]) -> paraph.PenModel:
    path = kept(f"{label}.npz", "dtw", "formats", "ink", "methods/learned/pen", "training")
    if not path.exists():
        paraph.train(corpora).save(path)
    return paraph.PenModel.load(path)
