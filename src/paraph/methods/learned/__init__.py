"""The method `default`: one learned model and calibration, over a matcher for pens or for scans.

A matcher turns references and a query into named terms of evidence, and the calibration turns
those into a likelihood ratio.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
