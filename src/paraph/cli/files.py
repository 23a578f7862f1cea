"""`paraph convert` and `paraph show`."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

import paraph
from paraph.cli.options import AsJson
from paraph.cli.output import say, say_json
from paraph.cli.reading import Hints, reads_signatures
from paraph.cli.targets import check_targets
from paraph.errors import FileError

_WIDEST = 100


@reads_signatures
def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A signature in any format.")],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .json, .csv, .inkml, .svg or .png file.")
    ],
    hints: Hints,
    as_json: AsJson = False,
) -> None:
    """Write a signature in another format."""
    from paraph.reports.sketch import facts

    check_targets([source], [target], "the input")
    paraph.convert(signature := paraph.read(source, **hints), target)
    if as_json:
        say_json({"output": str(target), **facts(signature)})


@reads_signatures
def show(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A signature in any format.")],
    hints: Hints,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Draw into a .png or .svg file."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a signature and its signals, or what was taken as ink in a scan."""
    from paraph._support.files import write_bytes
    from paraph.reports import drawing, sketch

    check_targets([file], [output], "the input")
    signature = paraph.read(file, **hints)
    panels, facts = sketch.panels(signature), sketch.facts(signature)
    if output is not None:
        draw = {".png": drawing.as_png, ".svg": drawing.as_svg}.get(output.suffix.lower())
        if draw is None:
            raise FileError("the name must end in .png or .svg", source=str(output))
        write_bytes(draw(panels), output, private=True)
    if as_json:
        say_json(facts)
    else:
        shown = {
            k: " ".join(v) if isinstance(v, tuple) else v
            for k, v in facts.items()
            if v and k != "flaw"
        }
        say(", ".join(f"{name}: {value}" for name, value in shown.items()))
        if output is None:
            if "utf" not in sys.stdout.encoding.lower():
                raise FileError("this terminal cannot show the drawing; give --output FILE.png")
            for line in drawing.as_text(panels, min(shutil.get_terminal_size().columns, _WIDEST)):
                say(line)
    if flaw := facts.get("flaw"):
        raise paraph.SignatureError(str(flaw), source=file)
