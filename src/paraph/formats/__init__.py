"""Bytes to a signature and back, with one module a format."""

from paraph.formats.files import write
from paraph.formats.reading import parse, read

__all__ = ["parse", "read", "write"]
