"""W3C InkML, of 2011. y points down."""

from paraph.formats.inkml.reading import loads
from paraph.formats.inkml.writing import dumps

__all__ = ["dumps", "loads"]
