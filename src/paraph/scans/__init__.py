"""Finds the ink in a scan, and leaves behind the paper, the light, the pen's width and the ruling.

`darkness` takes the paper away, `ridges` finds the middle of each stroke, `ruling` erases printed
lines, and `tracing` runs them in turn. Names load on first use, as pen signatures need no SciPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
