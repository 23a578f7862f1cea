"""The method `default`: a learned descriptor under DTW, with evidence weighed into a score.

`descriptor` describes each moment of a signature, `evidence` measures a query against references,
`calibration` weighs the measurements, and `model` holds all that was learned.
"""

from paraph.methods.default.model import PenModel
from paraph.methods.default.template import PenTemplate

__all__ = ["PenModel", "PenTemplate"]
