"""The commands that show and change a signer's references."""

from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

import paraph
from paraph.cli.options import AllSignatures, AsJson, MethodName, Replace, SignerId
from paraph.cli.output import say_json, say_result, say_table, warn
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.storing import Opener, opens_store
from paraph.limits import require_reference_count

if TYPE_CHECKING:
    from paraph.store import Signer


@reads_signatures
@opens_store
def enroll(
    signer: SignerId,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Genuine signatures; five is a good number.")
    ],
    hints: Hints,
    add: Annotated[
        bool, typer.Option("--add", help="Add to an existing signer's references.")
    ] = False,
    replace: Replace = False,
    all_signatures: AllSignatures = False,
    method: MethodName = "default",
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Keep a signer's genuine signatures in the store."""
    require_reference_count(len(files))
    references = [paraph.read(file, **hints) for file in files]
    with opened(method=method, create=not add) as store:
        enrolled = store.enroll(
            signer, references, add=add, replace=replace, all_signatures=all_signatures
        )
        _point_out_doubts(store, signer)
    say_result(asdict(enrolled), f"Enrolled {signer}. References: {enrolled.references}.", as_json)


@reads_signatures
@opens_store
def learn(
    signer: SignerId,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Signatures confirmed by other means.")
    ],
    hints: Hints,
    method: MethodName = "default",
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Follow a signature that drifts: add confirmed ones, which roll over."""
    require_reference_count(len(files))
    signatures = [paraph.read(file, **hints) for file in files]
    with opened(method=method) as store:
        *_, changed = (store.learn(signer, each) for each in signatures)
        _point_out_doubts(store, signer)
    _say_changed(changed, "Learned.", as_json)


def _point_out_doubts(store: "paraph.Store", signer: str) -> None:
    for each in store.list_references(signer):
        if each.doubtful:
            warn(f"Reference {each.id} fits the others badly, and is set aside until one agrees.")


def _say_changed(signer: "Signer", done: str, as_json: bool) -> None:
    say_result(asdict(signer), f"{done} References of {signer.id}: {signer.references}.", as_json)


@opens_store
def list_references(
    signer: SignerId,
    method: MethodName = "default",
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """List a signer's references, and point out any that fit the rest badly."""
    with opened(method=method) as store:
        found = store.list_references(signer)
    if as_json:
        say_json(list(map(vars, found)))
        return
    rows = [
        (
            str(r.id),
            f"{r.added:%Y-%m-%d %H:%M}",
            r.origin,
            r.device or r.kind,
            "doubtful" * r.doubtful,
        )
        for r in found
    ]
    say_table([("Id", "Added (UTC)", "Origin", "Device", ""), *rows])


@opens_store
def remove(
    signer: SignerId,
    reference: Annotated[int, typer.Argument(metavar="ID", min=0, help="As `references` lists.")],
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Remove one of a signer's references."""
    with opened() as store:
        _say_changed(store.remove_reference(signer, reference), "Removed.", as_json)


@opens_store
def unlearn(
    signer: SignerId,
    since: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE",
            parser=datetime.fromisoformat,
            help="Such as 2027-01-31 or 2027-01-31T14:00, in UTC. By default, all.",
        ),
    ] = None,
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Remove the references that were learned from a date on."""
    with opened() as store:
        _say_changed(store.unlearn(signer, since), "Undone.", as_json)
