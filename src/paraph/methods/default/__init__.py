"""The method `default` for pen signatures: a learned descriptor under DTW.

`descriptor` describes each moment of a signature, `evidence` measures a query against references,
and `model` holds all that was learned.
"""

from paraph.methods.default.model import PenModel
from paraph.methods.default.template import PenTemplate

__all__ = ["PenModel", "PenTemplate"]
