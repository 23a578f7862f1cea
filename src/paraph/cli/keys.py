"""`paraph keys`."""

import typer

import paraph
from paraph.cli.options import AsJson, StoreLocation
from paraph.cli.output import say_result

keys = typer.Typer(no_args_is_help=True, help="Make and rotate the keys that encrypt the store.")


@keys.command()
def new(as_json: AsJson = False) -> None:
    """Print a new key, for PARAPH_KEY."""
    from paraph.store.keyring import new_key

    key = new_key()
    say_result({"key": key}, key, as_json)


@keys.command()
def rotate(location: StoreLocation = None, as_json: AsJson = False) -> None:
    """Encrypt everything under a new key: the first in PARAPH_KEY, or one added to the key file."""
    with paraph.Store(location, create=False) as store:
        count = store.rotate_key()
    say_result({"signers": count}, f"Rotated the key. Signers encrypted anew: {count:,}.", as_json)
