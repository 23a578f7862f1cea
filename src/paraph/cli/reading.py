"""The options of every command that reads signatures."""

from typing import Annotated, Any, Literal, TypeAlias

import typer

from paraph.cli.groups import option_group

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


reads_signatures = option_group("hints", _options)
