"""Writes a pen signature in paraph's own format."""

from paraph._support.files import PathLike, write_text
from paraph.errors import ArgumentError
from paraph.formats import paraph_json
from paraph.signature import Trajectory


def write(signature: Trajectory, path: PathLike) -> None:
    """Write a pen signature as paraph's JSON, which `read` gives back exactly.

    Parameters
    ----------
    signature
        The signature.
    path
        The file to write.

    Raises
    ------
    FileError
        If the file cannot be written.

    Examples
    --------
    >>> import tempfile
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paraph.write(signer.genuine(0), f"{folder}/ann.json")
    """
    if not isinstance(signature, Trajectory):
        raise ArgumentError(
            f"the first argument must be a signature of a pen, not {type(signature).__name__}; "
            "paraph.convert writes scans"
        )
    write_text(paraph_json.dumps(signature), path)
