"""Writers with their genuine and forged signatures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraph._support.files import PathLike, as_path
from paraph.errors import CorpusError, ParaphError, file_errors
from paraph.evaluation.archive import open_archive
from paraph.evaluation.layouts import label_files
from paraph.formats.hints import Hints
from paraph.signature import Signature

# Called with the stage's name, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Failure:
    """A file that could not be read, or a writer who could not be enrolled."""

    name: str
    cause: str


@dataclass(frozen=True)
class Writer:
    """One person in a corpus.

    Attributes
    ----------
    name
        The name that results show.
    genuine
        Their signatures, in the order of writing.
    forged
        Skilled forgeries of their signature.
    """

    name: str
    genuine: Sequence[Any]
    forged: Sequence[Any] = ()


@dataclass(frozen=True)
class Corpus:
    """Genuine signatures and forgeries, by writer.

    Attributes
    ----------
    name
        The name that results show.
    writers
        Each writer with their signatures.
    unreadable
        The files that could not be read, with the cause.
    ignored
        The files that do not fit the layout, such as a README.
    """

    name: str
    writers: Sequence[Writer]
    unreadable: Sequence[Failure] = ()
    ignored: Sequence[str] = ()

    def signatures(self) -> Iterator[Signature]:
        for writer in self.writers:
            yield from (*writer.genuine, *writer.forged)


def read_corpus(
    path: PathLike, *, layout: str | None = None, progress: Progress | None = None, **hints: Any
) -> Corpus:
    """Read a corpus from a zip or a folder.

    Parameters
    ----------
    path
        A public corpus as published, or folders such as `ann/genuine/` and `ann/forged/`.
    layout
        A pattern for any other layout, such as `{writer}/{real|fake}_*.png`.
    progress
        A function to call with the name of the stage, the steps done and the total.
    **hints
        The keywords of `read`, which apply to every file.

    Returns
    -------
    Corpus
        Files that cannot be read are listed in its `unreadable`, and the rest are still read.

    Raises
    ------
    CorpusError
        If no file fits the layout.

    Examples
    --------
    >>> import pathlib
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     pathlib.Path(folder, "ann/genuine").mkdir(parents=True)
    ...     paraph.write(signer.genuine(0), f"{folder}/ann/genuine/1.json")
    ...     [writer.name for writer in paraph.read_corpus(folder).writers]
    ['ann']
    """
    root, given = as_path(path), Hints(**hints)
    signatures: dict[str, dict[bool, list[Signature]]] = defaultdict(lambda: {True: [], False: []})
    unreadable = []
    with file_errors(str(path)), open_archive(root) as archive:
        kind_of_corpus, labels = label_files(archive.paths, layout)
        for done, (member, label) in enumerate(labels.items(), 1):
            kind = signatures[label.writer][label.genuine]
            try:
                kind.append(archive.read(member, given))
            except ParaphError as error:
                error.source = None
                unreadable.append(Failure(member, str(error)))
            if progress:
                progress("Reading", done, len(labels))
        if len(unreadable) == len(labels):
            first = unreadable[0]
            raise CorpusError(f"no file can be read; the first is {first.name}: {first.cause}")

    writers = [Writer(name, tuple(by[True]), tuple(by[False])) for name, by in signatures.items()]
    ignored = sorted(set(archive.paths) - set(labels))
    return Corpus(
        _name(kind_of_corpus, writers, root), tuple(writers), tuple(unreadable), tuple(ignored)
    )


def _name(layout: str, writers: list[Writer], root: Path) -> str:
    """A public corpus keeps its name wherever it lies, so that methods can say they saw it."""
    if layout == "folders":
        return root.resolve().name if root.is_dir() else root.stem
    if layout == "svc2004":
        task2 = any(
            getattr(each, "pressure", None) is not None for w in writers for each in w.genuine
        )
        return "svc2004-task2" if task2 else "svc2004-task1"
    return layout
