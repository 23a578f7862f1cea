"""Measures how well signatures are found, on pages whose boxes are known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.files import PathLike, as_path
from paraph._support.processes import spread
from paraph.errors import CorpusError, ParaphError, file_errors
from paraph.evaluation.archive import Archive, open_archive
from paraph.evaluation.coco import LabelledPage, label_files, labelled_pages
from paraph.evaluation.corpus import Failure, Progress
from paraph.formats.hints import Hints
from paraph.formats.reading import parse
from paraph.scans.detection import overlaps
from paraph.scans.finding import CONFIDENT, find_in
from paraph.signature import Scan, all_of

_OVERLAP = 0.5
# Average precision needs the doubtful finds too.
_DOUBTFUL = 0.1


@dataclass(frozen=True)
class FindingRates:
    """A find is right if it overlaps a labelled box by half of their union, and is the surest such.

    Precision and recall are of what `find` gives by default, and are None with nothing to count.
    Average precision is the area under the best precision at each recall.
    """

    corpus: str
    pages: int
    signatures: int
    found: int
    precision_percent: float | None
    recall_percent: float | None
    average_precision_percent: float | None
    unreadable: Sequence[Failure]


def evaluate_finding(
    path: PathLike,
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> FindingRates:
    """Measure how well signatures are found on labelled pages.

    Parameters
    ----------
    path
        A file of COCO labels, or a zip or folder that holds it with the pictures.
    scheduler
        The address of a Dask scheduler, to run on a cluster.
    workers
        The number of processes. By default there is one for each core.
    progress
        A function to call with the name of the stage, the steps done and the total.

    Returns
    -------
    FindingRates
        Precision, recall and average precision, in percent.

    Raises
    ------
    ParaphError
        If the labels are missing or cannot be read.

    Examples
    --------
    >>> import paraph
    >>> paraph.evaluate_finding("labelled-pages.zip").recall_percent  # doctest: +SKIP
    """
    root = as_path(path)
    is_labels = root.suffix.lower() == ".json"
    with file_errors(str(path)), open_archive(root.parent if is_labels else root) as archive:
        files = [root.name] if is_labels else label_files(archive)
        pages = [page for each in files for page in labelled_pages(archive, each)]
        if not pages:
            raise CorpusError("expected pictures with COCO labels, in a file such as labels.json")
        return measure(Path(root).stem, archive, pages, scheduler, workers, progress)


def measure(
    name: str,
    archive: Archive,
    pages: Sequence[LabelledPage],
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> FindingRates:
    unreadable, finds, labelled = [], [], 0
    results = spread(_finds, _contents(archive, pages), scheduler=scheduler, workers=workers)
    for done, (page, found) in enumerate(zip(pages, results, strict=True), 1):
        if isinstance(found, str):
            unreadable.append(Failure(page.path, found))
        else:
            finds += _matched(found, page.boxes)
            labelled += len(page.boxes)
        if progress:
            progress("Finding", done, len(pages))
    if len(unreadable) == len(pages):
        raise CorpusError(
            f"no page can be read; the first is {unreadable[0].name}: {unreadable[0].cause}"
        )

    confidences, right = np.reshape(sorted(finds, key=lambda each: -each[0]), (-1, 2)).T
    given, precisions = (
        right[confidences >= CONFIDENT],
        right.cumsum() / np.arange(1, len(right) + 1),
    )
    area = np.maximum.accumulate(precisions[::-1])[::-1] @ right
    shares = [(given.sum(), len(given)), (given.sum(), labelled), (area, labelled)]
    precision, recall, average = (
        100 * float(part) / whole if whole else None for part, whole in shares
    )
    readable = len(pages) - len(unreadable)
    return FindingRates(
        name, readable, labelled, len(given), precision, recall, average, tuple(unreadable)
    )


def _contents(archive: Archive, pages: Iterable[LabelledPage]) -> Iterator[bytes | str]:
    """Each file's bytes, or why there are none."""
    for page in pages:
        try:
            yield archive.content(page.path)
        except ParaphError as error:
            yield error.cause


def _finds(data: bytes | str) -> list[tuple[float, Floats]] | str:
    if isinstance(data, str):
        return data
    try:
        (scan,) = all_of(Scan, [parse(data, None, Hints(page=1))], "finding")
        found = find_in(scan, _DOUBTFUL)
    except ParaphError as error:
        return error.cause
    return [(each.confidence, np.array(each.box, np.float64)) for each in found]


def _matched(found: list[tuple[float, Floats]], boxes: Floats) -> list[tuple[float, bool]]:
    """Each find's confidence, and whether it is right."""
    marked = []
    for confidence, box in sorted(found, key=lambda each: -each[0]):
        shared = overlaps(box, boxes)
        marked.append((confidence, is_right := bool(shared.max(initial=0) >= _OVERLAP)))
        if is_right:
            boxes = np.delete(boxes, shared.argmax(), axis=0)
    return marked
