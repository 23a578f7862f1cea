"""Checks the files that a command will write."""

from collections.abc import Iterable
from pathlib import Path

from paraph.errors import FileError, file_errors


def check_targets(
    inputs: Iterable[Path | str | None], outputs: Iterable[Path | None], called: str = "the corpus"
) -> None:
    """Refuse now what would fail, or destroy something, after a long run."""
    taken = {Path(each).resolve(): called for each in inputs if each}
    for output in filter(None, outputs):
        with file_errors(str(output)):
            target = output.resolve()
            if target in taken:
                raise FileError(f"would overwrite {taken[target]}")
            if target.is_dir():
                raise FileError("is a folder; expected the name of a file")
            if not target.parent.is_dir():
                raise FileError("its folder does not exist")
            taken[target] = "the other output"
