"""`paraph api-keys`."""

from typing import Annotated, Literal

import typer

from paraph.cli.options import AsJson
from paraph.cli.output import say_json, say_result, say_table
from paraph.cli.storing import Opener, opens_store

api_keys = typer.Typer(no_args_is_help=True, help="Make and revoke the keys that call the service.")

KeyName = Annotated[str, typer.Argument(metavar="NAME", help="What the log calls this key.")]


@api_keys.command()
@opens_store
def make(
    name: KeyName,
    role: Annotated[
        Literal["verify", "review", "administer"], typer.Option(help="What it may do.")
    ],
    opened: Opener,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print its secret, which cannot be had again."""
    with opened() as store:
        key = store.api_keys.make(name, role)
    say_result(vars(key), str(key.secret), as_json)


@api_keys.command("list")
@opens_store
def list_keys(opened: Opener, as_json: AsJson = False) -> None:
    """List a tenant's keys."""
    with opened() as store:
        found = store.api_keys.all()
    if as_json:
        say_json(list(map(vars, found)))
    else:
        rows = [(key.name, key.role, f"{key.created:%Y-%m-%d %H:%M}") for key in found]
        say_table([("Name", "Role", "Made (UTC)"), *rows])


@api_keys.command()
@opens_store
def revoke(name: KeyName, opened: Opener, as_json: AsJson = False) -> None:
    """End a key, and the signing links that it made. A running service obeys at once."""
    with opened() as store:
        store.api_keys.revoke(name)
    say_result({"revoked": name}, f"Revoked {name}.", as_json)
