"""Trains the default method, for whichever kind of signature the corpora hold."""

from collections.abc import Iterable

from paraph._support.files import PathLike
from paraph.errors import ArgumentError, require_whole
from paraph.evaluation.corpus import Corpus, Progress, read_corpus
from paraph.methods.learned import PenModel, ScanModel
from paraph.signature import Scan
from paraph.training.pen_model import train_pen
from paraph.training.scan_model import train_scans

_STEPS = 1500


def train(
    corpora: Iterable[Corpus | PathLike],
    *,
    start: PenModel | ScanModel | None = None,
    seed: int = 0,
    steps: int = _STEPS,
    progress: Progress | None = None,
) -> PenModel | ScanModel:
    """Fit the default method on writers who have at least six genuine signatures and a forgery.

    If any corpus holds scans, the model is for scans, and pen corpora are drawn to serve it.
    From a `start`, such as `PenModel.shipped()`, it only recalibrates: the descriptor stays, and
    the weights of the evidence move as far as the corpora justify. A few writers suffice for that.
    """
    require_whole("seed", seed)
    require_whole("steps", steps, least=1)
    if isinstance(corpora, str) or not isinstance(corpora, Iterable):
        raise ArgumentError("corpora must be a list of corpora or of their paths")
    read = [c if isinstance(c, Corpus) else read_corpus(c, progress=progress) for c in corpora]
    read.sort(key=lambda corpus: corpus.name)
    if isinstance(start, ScanModel):
        return train_scans(read, start, seed, progress)
    if not holds_scans(read):
        return train_pen(read, start, seed, steps, progress)
    if start is not None:
        raise ArgumentError("scans cannot recalibrate a pen model; start from a ScanModel")
    return train_scans(read, None, seed, progress)


def holds_scans(corpora: Iterable[Corpus]) -> bool:
    return any(isinstance(each, Scan) for corpus in corpora for each in corpus.signatures())
