"""A protocol given as a list of comparisons: references, a query and a label in each row."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from paraph._support.files import PathLike, as_path
from paraph._support.processes import spread
from paraph._support.spreadsheets import cells_of, lines_of
from paraph.errors import CorpusError, EnrolmentError, FileError, ParaphError, file_errors
from paraph.evaluation.archive import Archive, open_archive
from paraph.evaluation.corpus import Corpus, Failure, Progress, Writer
from paraph.evaluation.protocols import Kind, Protocol
from paraph.evaluation.summary import Evaluation, summarise
from paraph.evaluation.trials import Trial
from paraph.formats.hints import Hints
from paraph.formats.reading import parse
from paraph.methods.registry import enroll, find_method, is_built_in
from paraph.verification import Method, Policy

_KINDS: dict[str, Kind] = {"genuine": "genuine", "target": "genuine", "random": "random"}
_KINDS |= dict.fromkeys(("skilled", "forged", "forgery", "impostor", "nontarget"), "skilled")


class Comparison(NamedTuple):
    references: tuple[str, ...]
    query: str
    kind: Kind


class _Task(NamedTuple):
    """One writer's comparisons, with the content of their files."""

    writer: str
    comparisons: list[Comparison]
    files: dict[str, bytes | ParaphError]


def evaluate_comparisons(
    files: PathLike,
    comparisons: PathLike,
    *,
    genuine_label: str | None = None,
    method: PathLike | Method = "default",
    policy: Policy | None = None,
    seed: int = 0,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **hints: Any,
) -> Evaluation:
    """Measure a method's error rates on a fixed list of comparisons.

    Parameters
    ----------
    files
        The folder or zip that holds the signatures.
    comparisons
        A text file. Each row has one or more references, then the query, then a label: "genuine",
        "skilled" or "random".
    genuine_label
        For other labels, such as 0 and 1, the one that means genuine.
    method, policy, seed, scheduler, workers, progress
        As in `evaluate`.
    **hints
        The keywords of `read`.

    Returns
    -------
    Evaluation
        Comparisons that share a genuine signature count as one writer's.

    Raises
    ------
    FileError
        If a row cannot be understood, or no comparison can be made.

    Examples
    --------
    >>> import pathlib
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> signed = {"a": signer.genuine(0), "b": signer.genuine(1), "c": signer.forgery(0)}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for name, signature in signed.items():
    ...         paraph.write(signature, f"{folder}/{name}.json")
    ...     pairs = pathlib.Path(folder, "pairs.csv")
    ...     _ = pairs.write_text("a.json,b.json,genuine\\na.json,c.json,skilled")
    ...     paraph.evaluate_comparisons(folder, pairs).skilled.global_eer_percent
    0.0
    """
    chosen, root, listed = find_method(method), as_path(files), as_path(comparisons)
    with file_errors(str(listed)):
        by_writer = _by_writer(list(_rows(listed, genuine_label)))
    trials, unreadable, not_enrolled = list[Trial](), dict[Failure, None](), list[Failure]()
    work = partial(_run, chosen, policy or Policy(), Hints(**hints))
    workers = workers or (None if is_built_in(chosen) else 1)
    with file_errors(str(root)), open_archive(root) as archive:
        tasks = _tasks(archive, by_writer)
        for done, found in enumerate(spread(work, tasks, scheduler=scheduler, workers=workers), 1):
            trials += found[0]
            unreadable |= dict.fromkeys(found[1])
            not_enrolled += found[2]
            if progress:
                progress("Verifying", done, len(by_writer))
    if len({trial.kind == "genuine" for trial in trials}) < 2:
        why = "".join(f"; {each.name}: {each.cause}" for each in [*unreadable, *not_enrolled][:1])
        raise CorpusError(
            f"no genuine signature, or no forgery, was compared{why}", source=str(listed)
        )
    writers = [
        Writer(name, list(_genuine(own)), list({c.query for c in own if c.kind == "skilled"}))
        for name, own in by_writer.items()
    ]
    corpus = Corpus(listed.stem, writers, tuple(unreadable))
    return summarise(corpus, chosen, Protocol("listed", 0), seed, trials, not_enrolled)


def _rows(file: Path, genuine_label: str | None) -> Iterator[Comparison]:
    """Lines above the first comparison are a title or a header."""
    has_begun = False
    for number, line in enumerate(lines_of(file), 1):
        separator = next((each for each in "\t;,|" if len(cells_of(line, each)) > 2), " ")
        cells = [cell.replace("\\", "/") for cell in cells_of(line.strip(), separator) if cell]
        if len(cells) < 3 or not re.search(r"\.[A-Za-z]\w{1,4}$", cells[-2]):
            if has_begun and cells and not line.startswith("#"):
                raise FileError("expected references, a query and a label", line=number)
            continue
        has_begun, (*references, query, label) = True, cells
        if genuine_label is not None:
            is_genuine = label.lower() == genuine_label.lower()
            label = (
                "genuine" if is_genuine else "random" if label.lower() == "random" else "skilled"
            )
        if label.lower() not in _KINDS:
            cause = f"the label {label[:20]} could mean genuine or forged; give `genuine_label`"
            raise FileError(cause, line=number)
        yield Comparison(tuple(references), query, _KINDS[label.lower()])


def _genuine(comparisons: Sequence[Comparison]) -> set[str]:
    return {
        name for c in comparisons for name in (*c.references, *[c.query] * (c.kind == "genuine"))
    }


def _by_writer(comparisons: Sequence[Comparison]) -> dict[str, list[Comparison]]:
    """Each writer is named after one of their references."""
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (above := leaders.setdefault(name, name)) != name:
            leaders[name], name = leaders[above], above
        return name

    for each in comparisons:
        for name in _genuine([each]):
            leaders[leader(name)] = leader(each.references[0])
    grouped = defaultdict(list)
    for each in comparisons:
        grouped[leader(each.references[0])].append(each)
    return {own[0].references[0]: own for own in grouped.values()}


def _tasks(archive: Archive, by_writer: dict[str, list[Comparison]]) -> Iterator[_Task]:
    """A list may leave out the folders above a file, and differ in letter case."""
    endings = defaultdict(list)
    for path in archive.paths:
        parts = path.casefold().split("/")
        for start in range(len(parts)):
            endings["/".join(parts[start:])].append(path)

    def content(name: str) -> bytes | ParaphError:
        fitting = endings.get(name.casefold().removeprefix("./"), [])
        if len(fitting := [name] if name in fitting else fitting) != 1:
            return FileError(
                f"fits both {' and '.join(islice(fitting, 2))}" if fitting else "no such file"
            )
        try:
            return archive.content(fitting[0])
        except ParaphError as error:
            return error

    for writer, own in by_writer.items():
        yield _Task(
            writer,
            own,
            {name: content(name) for name in sorted(_genuine(own) | {c.query for c in own})},
        )


def _run(
    method: Method, policy: Policy, hints: Hints, task: _Task
) -> tuple[list[Trial], list[Failure], list[Failure]]:
    """The trials, the unreadable files, and the enrolments that failed."""
    signatures, unreadable, trials, failed = {}, [], [], []
    for name, content in task.files.items():
        try:
            if isinstance(content, ParaphError):
                raise content
            signatures[name] = parse(content, name, hints)
        except ParaphError as error:
            unreadable.append(Failure(name, error.cause))
    by_references = defaultdict(list)
    for each in task.comparisons:
        if all(name in signatures for name in (*each.references, each.query)):
            by_references[each.references].append(each)
    for references, own in by_references.items():
        try:
            template = enroll(
                [signatures[name] for name in references], method=method, policy=policy
            )
        except EnrolmentError as error:
            failed.append(Failure(task.writer, str(error)))
            continue
        verdicts = template.verdicts(signatures[each.query] for each in own)
        trials += [
            Trial.of(v, 1, task.writer, c.kind, c.query) for c, v in zip(own, verdicts, strict=True)
        ]
    return trials, unreadable, failed
