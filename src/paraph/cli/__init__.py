"""The `paraph` command: argument parsing and printing only.

Commands import the rest of paraph when they run, so that `--help` answers at once.
"""

import atexit
import gc
import io
import logging
import signal
import sys
import traceback
from typing import Annotated

import typer

import paraph
from paraph.cli import (
    api_keys,
    compare,
    demo,
    evaluate,
    files,
    find,
    keys,
    log,
    references,
    reproduce,
    review,
    serve,
    signers,
    train,
    verify,
)
from paraph.cli.output import EXIT_ERROR, warn
from paraph.cli.remedies import Command

app = typer.Typer(
    name="paraph",
    no_args_is_help=True,
    add_completion=False,
    # A rich traceback would print local variables, and those hold signatures.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=Command)(demo.demo)
app.command(cls=Command)(compare.compare)
app.command(cls=Command)(find.find)
app.command(cls=Command)(references.enroll)
app.command(cls=Command)(references.learn)
app.command(cls=Command)(verify.verify)
app.command(cls=Command)(log.log)
app.command(cls=Command)(serve.serve)
app.command(cls=Command)(files.show)
app.command(cls=Command)(files.convert)
app.command(cls=Command)(evaluate.evaluate)
app.command(cls=Command)(reproduce.reproduce)
app.command(cls=Command)(train.train)
app.add_typer(signers.signers, name="signers")
app.add_typer(review.review, name="review")
app.add_typer(api_keys.api_keys, name="api-keys")
app.add_typer(keys.keys, name="keys")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"paraph {paraph.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Tell whether a handwritten signature is genuine."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # names may be outside the terminal's alphabet
        sys.stdout.reconfigure(errors="backslashreplace")
    # Importing Numba makes so many objects that collecting among them costs much of a short run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # Python would otherwise end at once, and leave a half-written file behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    notices = logging.getLogger("paraph")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    try:
        app(prog_name="paraph")
    except paraph.ParaphError as error:
        warn(f"paraph: {error}")
        sys.exit(EXIT_ERROR)
    except Exception:
        # Python's own exit status would be 1, which callers read as "not accepted".
        traceback.print_exc()
        sys.exit(EXIT_ERROR)
