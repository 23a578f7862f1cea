"""Dynamic time warping (DTW) of multivariate sequences of any lengths.

The best alignment minimises the summed squared Euclidean distance between matched points, plus
`penalty` for each step that repeats a point. The distance is the square root of that sum without
the penalties. These are equations (1) and (2) of Mottl, Lange, Sulimova and Yermakov, "Signature
verification based on fusion of on-line and off-line kernels".

A sequence is an array of shape (length, channels), or (length,) for one channel. A `band` lets the
path stray that many steps from the diagonal, beyond what the difference in length requires.
All functions are safe to call from several threads.
"""

from paraph.dtw.batch import cdist
from paraph.dtw.pair import Alignment, align, distance

__all__ = ["Alignment", "align", "cdist", "distance"]
