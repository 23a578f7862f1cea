"""Bytes to a signature and back, with one module a format."""

from paraph.formats.reading import parse, read
from paraph.formats.writing import write

__all__ = ["parse", "read", "write"]
