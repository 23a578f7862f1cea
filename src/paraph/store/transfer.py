"""Signers to a file and back: JSON Lines, with a heading, a line for each signer and a count."""

import base64
import json
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any, get_args

from paraph._support.files import PathLike, as_path, whole_file
from paraph.errors import (
    ConflictError,
    FileError,
    ParaphError,
    UnknownSignerError,
    file_errors,
)
from paraph.formats import paraph_json
from paraph.formats.hints import Hints
from paraph.formats.recognition import from_json, is_image
from paraph.limits import MAX_EXPORT_LINE_BYTES, require_reference_count
from paraph.signature import Scan, Signature
from paraph.signature.scan import data_url
from paraph.store.packing import pack, unpack
from paraph.store.records import Origin, moment, require_id, seconds
from paraph.store.store import Store
from paraph.store.vault import Kept

_HEADING = {"format": "paraph-signers", "version": 1}


def export_signers(store: Store, path: PathLike, signers: Iterable[str] | None = None) -> int:
    """Write signers' references, unencrypted, to a file that only its owner can read.

    Parameters
    ----------
    store
        The store to read.
    path
        The file to write, in JSON Lines.
    signers
        The ids to export. By default, all.

    Returns
    -------
    int
        The number of signers written.

    Raises
    ------
    UnknownSignerError
        If an id is not in the store.

    Examples
    --------
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder, paraph.Store(f"{folder}/our.db") as store:
    ...     _ = store.enroll("ann", [signer.genuine(n) for n in range(5)])
    ...     paraph.export_signers(store, f"{folder}/signers.jsonl")
    1
    """
    if as_path(path).resolve() in [file.resolve() for file in store.files]:
        raise FileError("would overwrite the store or its key", source=str(path))
    count = 0
    with whole_file(path, private=True) as stream:
        _write(stream, _HEADING)
        for signer in (each.id for each in store.all_signers()) if signers is None else signers:
            try:
                references = _held(store, signer)
            except UnknownSignerError:
                if signers is None:  # deleted meanwhile
                    continue
                raise
            documents = [document_of(unpack(each.packed)) for each in references]
            about = [{"added": moment(e.added).isoformat(), "origin": e.origin} for e in references]
            _write(stream, {"id": signer, "references": documents, "about": about})
            count += 1
        _write(stream, {"signers": count})
    return count


def import_signers(store: Store, path: PathLike, *, replace: bool = False) -> int:
    """Store the signers of an export. The whole file is checked before anything changes.

    Parameters
    ----------
    store
        The store to add them to.
    path
        A file from `export_signers`.
    replace
        Replace signers who exist already.

    Returns
    -------
    int
        The number of signers stored. Those who are there already, unchanged, do not count.

    Raises
    ------
    FileError
        If the file is damaged or incomplete.
    ConflictError
        If a signer exists with other references, and `replace` is false.

    Examples
    --------
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder, paraph.Store(f"{folder}/our.db") as store:
    ...     _ = store.enroll("ann", [signer.genuine(n) for n in range(5)])
    ...     _ = paraph.export_signers(store, f"{folder}/signers.jsonl")
    ...     store.delete("ann")
    ...     paraph.import_signers(store, f"{folder}/signers.jsonl")
    1
    """
    pending = set()
    for signer, references in _read(path):
        with file_errors(f"signer {signer}"):
            learned = sum(each.origin != "enrolled" for each in references)
            require_reference_count(max(learned, len(references) - learned))
        try:
            # Those who are here as in the file are passed over, so a cut import can be run again.
            if [e.packed for e in _held(store, signer)] == [e.packed for e in references]:
                continue
            if not replace:
                cause = "is enrolled already, with other references; give `replace`"
                raise ConflictError(cause, source=f"signer {signer}")
        except UnknownSignerError:
            pass
        pending.add(signer)
    for signer, references in _read(path):
        if signer in pending:
            store.enrolments.begin(signer, references, replace=replace)
    return len(pending)


def _held(store: Store, signer: str) -> list[Kept]:
    with store.database.reading() as connection:
        return store.vault.enrolment(connection, signer).references


def _write(stream: IO[bytes], record: object) -> None:
    stream.write(json.dumps(record).encode() + b"\n")


def document_of(signature: Signature) -> Any:
    if isinstance(signature, Scan):
        return data_url(pack(signature))
    return paraph_json.to_document(signature)


def _read(path: PathLike) -> Iterator[tuple[str, list[Kept]]]:
    file, seen = as_path(path), set[str]()
    with file_errors(str(file)), file.open("rb") as stream:
        lines = enumerate(iter(lambda: stream.readline(MAX_EXPORT_LINE_BYTES), b""), 1)
        for number, line in ((n, line) for n, line in lines if line.strip()):
            try:
                record = json.loads(line)
                if number == 1:
                    if record != _HEADING:
                        raise FileError("is not an export of signers, or needs a newer paraph")
                elif "signers" in record:
                    if record["signers"] == len(seen) and not stream.read(99).strip():
                        return
                    break
                else:
                    require_id(signer := record["id"])
                    if signer in seen:
                        raise FileError("a signer is given twice")
                    seen.add(signer)
                    yield signer, _references(record)
            except ParaphError as error:
                error.line = number
                raise
            except (ValueError, TypeError, KeyError, RecursionError):
                raise FileError(
                    "is truncated, or is not an export of signers", line=number
                ) from None
        raise FileError("is truncated or altered: its closing count is missing or wrong")


def _references(record: dict[str, Any]) -> list[Kept]:
    """The first release wrote nothing `about` them."""
    packed = [pack(_signature(each)) for each in record["references"]]
    if "about" not in record:
        return [Kept(each, time.time(), "enrolled") for each in packed]
    origins = {each: each for each in get_args(Origin)}
    return [
        Kept(each, seconds(datetime.fromisoformat(about["added"])), origins[about["origin"]])
        for each, about in zip(packed, record["about"], strict=True)
    ]


def _signature(document: Any) -> Signature:
    if isinstance(document, str):  # as stored, a scan may be larger than any file that is read
        if not is_image(data := base64.b64decode(document.partition(",")[2])):
            raise FileError("a reference is neither a picture nor paraph's JSON")
        return unpack(data)
    return from_json(document, None, Hints())
