"""The options of every command that works on one tenant's signers."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Protocol

import typer

import paraph
from paraph.cli.groups import option_group
from paraph.cli.options import StoreLocation

if TYPE_CHECKING:
    from paraph.store import Store


class Opener(Protocol):
    """Opens the store. A mistyped one must be an error, so it is made only with `create`."""

    def __call__(self, *, method: str = "default", create: bool = False) -> "Store": ...


def _options(
    location: StoreLocation = None,
    tenant: Annotated[
        str,
        typer.Option(metavar="NAME", envvar="PARAPH_TENANT", help="Whose signers to work with."),
    ] = "default",
) -> None: ...


def _opener(**given: Any) -> Opener:
    return partial(paraph.Store, **given, create=False)


opens_store = option_group("opened", _options, _opener)
