"""Bytes to a signature and back, with one module a format."""

from paraph.formats.files import parse, read, write

__all__ = ["parse", "read", "write"]
