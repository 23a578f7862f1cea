"""Tell whether a handwritten signature is genuine.

>>> import paraph
>>> signer = paraph.SyntheticSigner(seed=1)
>>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
>>> template.verify(signer.genuine(5)).accepted, template.verify(signer.forgery(0)).accepted
(True, False)
"""

import lazy_loader

__version__ = "0.2.0"

# Names are imported on first use, so that `paraph --help` waits for neither NumPy nor Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
