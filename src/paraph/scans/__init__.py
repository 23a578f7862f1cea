"""From a page to the shape of each signature on it.

`detection` boxes the signatures, `lifting` tells handwriting from print, and `cutting` and
`finding` put the two together. `tracing` finds the middle of each stroke, and `skeleton` describes
it. Names load on first use, as pen signatures need none of this.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
