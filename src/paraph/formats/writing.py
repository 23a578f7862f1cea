"""Writes a pen signature in paraph's own format."""

from paraph._support.files import PathLike, write_text
from paraph.errors import ArgumentError
from paraph.formats import paraph_json
from paraph.signature import Trajectory


def write(signature: Trajectory, path: PathLike) -> None:
    """Write a signature as paraph's JSON, which `read` gives back exactly."""
    if not isinstance(signature, Trajectory):
        raise ArgumentError(
            f"the first argument must be a signature of a pen, not {type(signature).__name__}; "
            "paraph.convert writes scans"
        )
    write_text(paraph_json.dumps(signature), path)
