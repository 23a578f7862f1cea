"""The method `hsmm`: a hidden semi-Markov model for each signer.

Lin and Liao, "On-line handwritten signature verification using hidden semi-Markov model".
"""

from paraph.methods.hsmm.method import Hsmm, HsmmTemplate

__all__ = ["Hsmm", "HsmmTemplate"]
