"""W3C InkML, of 2011. y points down."""

from paraph.formats.inkml.reading import from_root
from paraph.formats.inkml.writing import dumps

__all__ = ["dumps", "from_root"]
