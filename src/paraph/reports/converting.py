"""Writes a signature in the format that a file's name asks for."""

from paraph._support.files import PathLike, as_path, write_bytes, write_text
from paraph.errors import FileError, file_errors
from paraph.formats import inkml, named_table, paraph_json
from paraph.ink.rendering import on_paper
from paraph.reports.sketch import ink_of
from paraph.signature import Scan, Signature
from paraph.signature.scan import png
from paraph.signature.svg import ink_svg
from paraph.verification.inputs import as_signature

_OF_MOVEMENT = {".json": paraph_json.dumps, ".csv": named_table.dumps, ".inkml": inkml.dumps}
_PNG_SIZE, _PNG_PEN = 1000, 5


def convert(signature: Signature, path: PathLike) -> None:
    """Write a signature in the format that the file's ending names.

    Parameters
    ----------
    signature
        A pen signature or a scan.
    path
        A name that ends in .json, .csv or .inkml, which keep every channel of a pen signature, or
        in .svg or .png, which draw the ink.

    Raises
    ------
    ParaphError
        If the format cannot hold this signature, or the file cannot be written.

    Examples
    --------
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paraph.convert(signer.genuine(0), f"{folder}/ann.svg")
    """
    signature, file = as_signature(signature, "the first argument"), as_path(path)
    suffix = file.suffix.lower()
    with file_errors(str(file)):
        if suffix == ".svg":
            write_text(ink_svg(ink_of(signature)), file)
        elif suffix == ".png":
            if not (isinstance(signature, Scan) or signature.pen_down.any()):
                raise FileError("the signature has no ink to draw")
            scan = (
                signature
                if isinstance(signature, Scan)
                else on_paper(signature, _PNG_SIZE, _PNG_PEN)
            )
            write_bytes(png(scan.pixels), file)
        elif suffix not in _OF_MOVEMENT:
            raise FileError("the name must end in .json, .csv, .inkml, .svg or .png")
        elif isinstance(signature, Scan):
            raise FileError("a scan holds no movement; write it as .png or .svg")
        else:
            write_text(_OF_MOVEMENT[suffix](signature), file)
