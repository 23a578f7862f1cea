"""`paraph signers`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import paraph
from paraph.cli import references
from paraph.cli.options import AsJson, Replace, SignerId
from paraph.cli.output import say, say_json, say_result, say_table
from paraph.cli.remedies import Command
from paraph.cli.storing import Opener, opens_store

signers = typer.Typer(no_args_is_help=True, help="Show, change, delete, export and import signers.")
signers.command("references")(references.list_references)
signers.command()(references.remove)
signers.command()(references.unlearn)


@signers.command("list")
@opens_store
def list_signers(opened: Opener, as_json: AsJson = False) -> None:
    """List every signer."""
    with opened() as store:
        found = list(store.all_signers())
    if as_json:
        say_json(list(map(vars, found)))
    else:
        rows = [(s.id, s.kind, str(s.references), f"{s.updated:%Y-%m-%d %H:%M}") for s in found]
        say_table([("Signer", "Kind", "References", "Changed (UTC)"), *rows])


@signers.command()
@opens_store
def show(
    signer: SignerId,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Of the log.")] = 20,
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Show a signer and their latest verifications."""
    with opened() as store:
        found, log = store.signer(signer), store.log(signer, limit=limit)
    if as_json:
        say_json(asdict(found) | {"verifications": list(map(asdict, log))})
        return
    say(f"{signer}: {found.kind}, since {found.created:%Y-%m-%d}. References: {found.references}.")
    rows = [
        (
            f"{e.time:%Y-%m-%d %H:%M:%S}",
            str(e.outcome),
            f"{e.score:.3f}",
            f"{e.threshold:.3f}",
            str(e.model),
        )
        for e in log
    ]
    if rows:
        say_table([("Time (UTC)", "Outcome", "Score", "Threshold", "Model"), *rows])


@signers.command()
@opens_store
def delete(signer: SignerId, opened: Opener, as_json: AsJson = False) -> None:
    """Remove a signer, with all that is held on them."""
    with opened() as store:
        store.delete(signer)
    say_result({"deleted": signer}, f"Deleted {signer}.", as_json)


@signers.command()
@opens_store
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, for JSON Lines.")],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="SIGNER", help="By default, all.")
    ] = None,
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Write signers' references to a file, unencrypted."""
    with opened() as store:
        count = paraph.export_signers(store, file, names or None)
    say_result(
        {"exported": count}, f"Exported signers: {count:,}. {file} is not encrypted.", as_json
    )


@signers.command("import", cls=Command)
@opens_store
def import_signers(
    file: Annotated[str, typer.Argument(metavar="FILE", help="What `export` wrote.")],
    replace: Replace = False,
    *,
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Enrol the signers of an export."""
    with opened(create=True) as store:
        count = paraph.import_signers(store, file, replace=replace)
    say_result({"imported": count}, f"Imported signers: {count:,}.", as_json)
