"""The options of every command that reads signatures."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal, TypeAlias

import typer

# The keywords for `paraph.read`, of which only those that were given.
Hints: TypeAlias = dict[str, Any]


def _crop(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(side) for side in text.split(",")]
    except ValueError:
        raise typer.BadParameter("expected four numbers between commas") from None


def _options(
    device: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What captured all the files, which lets absolute size and pressure count.",
        ),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="NAMES", help="For tables with no header, as in x,y,t.")
    ] = None,
    time_unit: Annotated[
        Literal["s", "ms", "us", "ns"] | None, typer.Option(help="For tables that do not show it.")
    ] = None,
    flip_y: Annotated[
        bool, typer.Option("--flip-y", help="Turn pen data the other way up.")
    ] = False,
    crop: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B",
            callback=_crop,
            help="The part of each image, in pixels or as fractions.",
        ),
    ] = None,
    page: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Of a PDF or a TIFF.")
    ] = None,
) -> None: ...


def reads_signatures(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, in place of its parameter `hints`."""
    options = inspect.signature(_options).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "hints"]

    @wraps(command)
    def with_hints(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in options}
        command(hints={k: v for k, v in given.items() if v != options[k].default}, **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *options.values())]
    with_hints.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_hints.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_hints
