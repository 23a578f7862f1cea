"""Checks an archive against the store. Only this process touches the files and the database."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from paraph._support.files import PathLike, as_path
from paraph._support.processes import spread
from paraph.errors import NoSignatureError, ParaphError, file_errors
from paraph.formats.hints import Hints
from paraph.formats.reading import content, parse
from paraph.formats.recognition import is_image
from paraph.methods.identity import identity
from paraph.methods.registry import is_built_in, method_for
from paraph.store import journal
from paraph.store.history import History
from paraph.store.manifest import Row, rows
from paraph.store.records import require_document
from paraph.store.store import Store
from paraph.store.templates import Templates
from paraph.store.vault import Enrolment
from paraph.store.verifying import Judged, judged
from paraph.verification import Policy, Verdict
from paraph.verification.policy import policy_of

_ROWS_A_TASK, _BYTES_A_TASK = 100, 2**20
# A small picture still takes long, and short tasks keep all cores busy.
_LEAST_FOR_A_PICTURE = _BYTES_A_TASK // 2


@dataclass(frozen=True)
class BatchResult:
    """A row of the manifest, with its `verdict`, or else the `error` that kept it from one.

    `unsigned` tells that the error is that the file holds no signature.
    """

    line: int
    signer: str
    file: str
    verdict: Verdict | None = None
    error: str | None = None
    document: str | None = None
    unsigned: bool = False

    @property
    def outcome(self) -> str:
        """The verdict's, or else "unsigned" or "error"."""
        return self.verdict.outcome if self.verdict else "unsigned" if self.unsigned else "error"


class _Item(NamedTuple):
    """Until it is judged, it has the file's `data`. After that, it is `judged`."""

    result: BatchResult
    retry: journal.Retry | None = None
    data: bytes | None = None
    row: Row | None = None
    judged: Judged | None = None


class _Task(NamedTuple):
    items: list[_Item]
    enrolments: dict[str, Enrolment]


def verify_batch(
    store: Store,
    manifest: PathLike,
    *,
    policy: Policy | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    **keywords: Any,
) -> Iterator[BatchResult]:
    """Verify each row of a manifest.

    Each verdict is logged before it is yielded. If you run the batch again, rows whose file,
    signer, model and options are unchanged are taken from the log. So an interrupted batch resumes.

    Parameters
    ----------
    store
        The store that holds the signers.
    manifest
        A CSV file with the columns `signer` and `file`. Paths are relative to it.
    policy
        Where to accept and where to reject.
    scheduler
        The address of a Dask scheduler, to run on a cluster.
    workers
        The number of processes. By default there is one for each core.
    **keywords
        The parts of a `Policy`, and the keywords of `read`.

    Returns
    -------
    Iterator of BatchResult
        One for each row, in order. A bad row has an `error` in place of a `verdict`.

    Raises
    ------
    FileError
        If the manifest itself cannot be read.

    Examples
    --------
    >>> import pathlib
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder, paraph.Store(f"{folder}/our.db") as store:
    ...     _ = store.enroll("ann", [signer.genuine(n) for n in range(5)])
    ...     paraph.write(signer.genuine(5), f"{folder}/order.json")
    ...     _ = pathlib.Path(folder, "orders.csv").write_text("ann,order.json")
    ...     [row.outcome for row in paraph.verify_batch(store, f"{folder}/orders.csv")]
    ['accepted']
    """
    parts = {each.name: keywords.pop(each.name) for each in fields(Policy) if each.name in keywords}
    chosen, hints, file = policy_of(policy, **parts), Hints(**keywords), as_path(manifest)

    @cache
    def setting(kind: str) -> str:
        model = identity(method_for(store.method, kind, chosen))
        return repr((str(file.resolve()), chosen, hints, model))

    work = partial(_judge, store.templates, chosen, hints)
    workers = workers or (None if is_built_in(store.method) else 1)
    for items in spread(work, _tasks(store, file, setting), scheduler=scheduler, workers=workers):
        yield from _logged(store, items)


def _tasks(store: Store, manifest: Path, setting: Callable[[str], str]) -> Iterator[_Task]:
    items, size = [], 0
    for row in rows(manifest):
        items.append(item := _read(manifest, row))
        data = item.data or b""
        size += max(len(data), _LEAST_FOR_A_PICTURE * is_image(data))
        if len(items) >= _ROWS_A_TASK or size >= _BYTES_A_TASK:
            yield _task(store, items, setting)
            items, size = [], 0
    if items:
        yield _task(store, items, setting)


def _read(manifest: Path, row: Row) -> _Item:
    result = BatchResult(*row[:3], error=row.fault, document=row.document)
    if row.fault:
        return _Item(result)
    try:
        with file_errors(row.file), (manifest.parent / as_path(row.file)).open("rb") as stream:
            return _Item(result, data=content(stream), row=row)
    except ParaphError as error:
        return _Item(replace(result, error=str(error)))


def _task(store: Store, items: list[_Item], setting: Callable[[str], str]) -> _Task:
    """With the verdicts that the log has already, and the references that the rest need."""
    enrolments = {}
    with store.database.reading() as connection:
        for signer, places in _by_signer(items, lambda item: item.data is not None):
            try:
                row = store.vault.row(connection, signer)
                unchanged = f"{setting(row.kind)} {row.revision}"
                retries = [_retry(items[place], unchanged) for place in places]
                known = journal.first_entries(connection, row, store.vault.seal_of(row), retries)
                if len(known) < len(retries):
                    enrolments[signer] = store.vault.enrolment(connection, signer)
            except ParaphError as error:
                for place in places:
                    items[place] = _Item(replace(items[place].result, error=str(error)))
                continue
            for place, retry in zip(places, retries, strict=True):
                items[place] = items[place]._replace(retry=retry)
                if retry in known:
                    items[place] = _answered(items[place], journal.verdict_of(known[retry]))
    return _Task(items, enrolments)


def _answered(item: _Item, verdict: Verdict) -> _Item:
    return _Item(replace(item.result, verdict=verdict))


def _retry(item: _Item, setting: str) -> journal.Retry:
    key = f"batch {setting} {item.row} {hashlib.sha256(item.data or b'').hexdigest()}"
    return journal.Retry(key.encode(errors="replace"), b"")


def _by_signer(items: list[_Item], counts: Callable[[_Item], bool]) -> list[tuple[str, list[int]]]:
    """The places of the items that count."""
    places = defaultdict(list)
    for place, item in enumerate(items):
        if counts(item):
            places[item.result.signer].append(place)
    return list(places.items())


def _judge(templates: Templates, policy: Policy, hints: Hints, task: _Task) -> list[_Item]:
    def judge(item: _Item) -> _Item:
        if item.data is None or item.row is None:
            return item
        result, enrolment = item.result, task.enrolments[item.result.signer]
        try:
            require_document(result.document)
            own_policy, own_hints = _for_row(item.row, policy, hints)
            built = templates.get(enrolment.revision, own_policy, lambda: enrolment)
            found = judged(built, parse(item.data, result.file, own_hints), own_policy)
        except ParaphError as error:
            unsigned = isinstance(error, NoSignatureError)
            return _Item(replace(result, error=str(error), unsigned=unsigned))
        answer = found.answer._replace(document=result.document, retry=item.retry)
        result = replace(result, verdict=answer.verdict)
        return _Item(result, item.retry, judged=Judged(answer, found.record, None))

    return list(map(judge, task.items))


def _for_row(row: Row, policy: Policy, hints: Hints) -> tuple[Policy, Hints]:
    """What a row gives takes the place of the batch's options."""
    if row.threshold is not None:
        below = None if policy.reject_below is None else min(policy.reject_below, row.threshold)
        policy = replace(
            policy, threshold=row.threshold, false_accept_rate=None, reject_below=below
        )
    return policy, replace(hints, page=row.page or hints.page, crop=row.crop or hints.crop)


def _logged(store: Store, items: list[_Item]) -> list[BatchResult]:
    # Alone, as it locks many signers, which could deadlock with another such transaction.
    with store.database.writing(alone=True) as connection:
        for signer, places in _by_signer(items, lambda item: item.judged is not None):
            if (row := store.vault.find(connection, signer, lock=True)) is None:
                continue  # deleted meanwhile, with their log
            seal, fresh = store.vault.seal_of(row), {}
            retries = [retry for place in places if (retry := items[place].retry)]
            known = journal.first_entries(connection, row, seal, retries)
            history = History(connection, row, seal)
            for place in places:
                if (retry := items[place].retry) in known:  # by another run of the same batch
                    items[place] = _answered(items[place], journal.verdict_of(known[retry]))
                elif found := items[place].judged:
                    verdict = history.note(found.answer.verdict, found.record)
                    fresh[place] = found.answer._replace(verdict=verdict)
            logged = journal.record(connection, row, seal, store.vault.caller, [*fresh.values()])
            for place, verdict in zip(fresh, logged, strict=True):
                items[place] = _answered(items[place], verdict)
    return [item.result for item in items]
