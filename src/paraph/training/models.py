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
    """Train the default method, or recalibrate it for your own data.

    Parameters
    ----------
    corpora
        Corpora or their paths. A writer takes part if they have at least six genuine signatures and
        one forgery.
    start
        A model to recalibrate, such as `PenModel.shipped()`. Only the weights of the score's terms
        then change, so a few writers are enough.
    seed
        Fixes every random choice.
    steps
        The number of training steps for each network of a pen model.
    progress
        A function to call with the name of the stage, the steps done and the total.

    Returns
    -------
    PenModel or ScanModel
        A `ScanModel` if any corpus holds scans. Give it to `enroll` as `method`, or `save` it.

    Raises
    ------
    CorpusError
        If fewer than three writers can take part.

    Examples
    --------
    >>> import paraph
    >>> model = paraph.train(["our-corpus"], start=paraph.PenModel.shipped())  # doctest: +SKIP
    >>> model.save("ours.npz")  # doctest: +SKIP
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
