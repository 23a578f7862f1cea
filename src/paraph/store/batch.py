"""Checks an archive against the store. Only this process touches the files and the database."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from paraph.errors import ArgumentError, FileError, ParaphError, UnknownSignerError, file_errors
from paraph.formats.files import PathLike, as_path
from paraph.formats.hints import Hints
from paraph.formats.reading import content, parse
from paraph.methods import Verdict
from paraph.methods.enrolment import is_built_in, model_version, require_one_threshold
from paraph.parallel import spread
from paraph.store import journal
from paraph.store.manifest import Pair, pairs
from paraph.store.store import Store
from paraph.store.templates import Templates, Terms
from paraph.store.vault import Enrolment

_ROWS_A_TASK, _BYTES_A_TASK = 100, 4 * 2**20


@dataclass(frozen=True)
class BatchResult:
    """A row of the manifest, with its `verdict`, or else the `error` that kept it from one."""

    line: int
    signer: str
    file: str
    verdict: Verdict | None = None
    error: str | None = None


class _Item(NamedTuple):
    """Until it is judged, it has the file's `data`. After that, it names the `model`."""

    result: BatchResult
    retry: journal.Retry | None = None
    data: bytes | None = None
    model: str | None = None


class _Task(NamedTuple):
    items: list[_Item]
    enrolments: dict[str, Enrolment]


def verify_batch(
    store: Store,
    manifest: PathLike,
    *,
    threshold: float | None = None,
    false_accept_rate: float | None = None,
    shape_only: bool = False,
    scheduler: str | None = None,
    workers: int | None = None,
    **hints: Any,
) -> Iterator[BatchResult]:
    """Verify each row of a manifest, whose files are relative to it, and yield results in order.

    A verdict is logged before it is yielded. Run again, the batch takes from the log each row whose
    file, signer, model and options are unchanged, and so resumes. `hints` are as in `read`.
    """
    require_one_threshold(threshold, false_accept_rate)
    terms, given = Terms(threshold, false_accept_rate, shape_only), Hints(**hints)
    file = as_path(manifest)
    setting = repr((str(file.resolve()), terms, given, model_version(store.method)))
    work = partial(_judge, store.templates, terms, given)
    workers = workers or (None if is_built_in(store.method) else 1)
    for items in spread(work, _tasks(store, file, setting), scheduler=scheduler, workers=workers):
        yield from _logged(store, items)


def _tasks(store: Store, manifest: Path, setting: str) -> Iterator[_Task]:
    task, size = _Task([], {}), 0
    for pair in pairs(manifest):
        result = BatchResult(*pair[:3], error=pair.fault)
        known = pair.signer in task.enrolments
        try:
            item = _Item(result) if pair.fault else _item(store, task, manifest, pair, setting)
        except (ArgumentError, FileError, UnknownSignerError) as error:
            item = _Item(replace(result, error=str(error)))
        task.items.append(item)
        size += len(item.data or b"")
        if not known and pair.signer in task.enrolments:
            size += sum(map(len, task.enrolments[pair.signer].references))
        if len(task.items) >= _ROWS_A_TASK or size >= _BYTES_A_TASK:
            yield task
            task, size = _Task([], {}), 0
    if task.items:
        yield task


def _item(store: Store, task: _Task, manifest: Path, pair: Pair, setting: str) -> _Item:
    """Also gives the task the signer's references, if it will need them."""
    result = BatchResult(*pair[:3])
    with file_errors(pair.file), (manifest.parent / as_path(pair.file)).open("rb") as stream:
        data = content(stream)
    with store.database.reading() as connection:
        row = store.vault.row(connection, pair.signer)
        key = f"batch {setting} {pair.line} {row.revision} {hashlib.sha256(data).hexdigest()}"
        retry = journal.Retry(key.encode(errors="replace"), b"")
        if first := journal.first_answer(connection, row, store.vault.seal_of(row), retry):
            return _Item(replace(result, verdict=first))
        held = task.enrolments.get(pair.signer)
        if held is None or held.revision != row.revision:
            task.enrolments[pair.signer] = store.vault.enrolment(connection, pair.signer)
    return _Item(result, retry, data)


def _judge(templates: Templates, terms: Terms, hints: Hints, task: _Task) -> list[_Item]:
    def judged(item: _Item) -> _Item:
        if item.data is None:
            return item
        result, enrolment = item.result, task.enrolments[item.result.signer]
        try:
            built = templates.get(enrolment.revision, terms, lambda: enrolment)
            verdict = built.template.verify(parse(item.data, result.file, hints))
        except ParaphError as error:
            return _Item(replace(result, error=str(error)))
        return _Item(replace(result, verdict=verdict), item.retry, model=built.model)

    return list(map(judged, task.items))


def _logged(store: Store, items: list[_Item]) -> list[BatchResult]:
    if fresh := [item for item in items if item.model]:
        with store.database.writing() as connection:
            # In one order, so that two batches never wait for each other's locks.
            for signer in sorted({item.result.signer for item in fresh}):
                if (row := store.vault.find(connection, signer, lock=True)) is None:
                    continue  # deleted meanwhile, with their log
                seal = store.vault.seal_of(row)
                for result, retry, _, model in (
                    each for each in fresh if each.result.signer == signer
                ):
                    if (
                        result.verdict
                        and model
                        and not journal.first_answer(connection, row, seal, retry)
                    ):
                        journal.record(connection, row, seal, result.verdict, model, retry)
    return [item.result for item in items]
