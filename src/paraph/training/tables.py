"""The layout of the calibration that training fills in."""

import math
from copy import deepcopy

import numpy as np

from paraph.methods.learned.calibration import Calibration

COUNTS = np.array([1, 2, 3, 5, 8, 16])
# How far a signer's own variation, seen in so many references, sets the scale for them.
TRUST = 0.7 * (COUNTS - 1) / (COUNTS + 1.5)
RATES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
# Twice as likely from the signer as from a skilled forger, and ten times the other way.
THRESHOLD, REJECT_BELOW = 0.3, -1.0


def tables_to_fill(
    cases: int, terms: int, forgeries: int, prior: Calibration | None
) -> Calibration:
    """Empty tables, or a copy of the prior's. So many `forgeries` bound what scores may claim."""
    if prior is not None:
        return deepcopy(prior)
    return Calibration(
        weights=np.zeros((cases, len(COUNTS), terms + 1)),
        handicaps=np.zeros((cases, cases, len(COUNTS))),
        cautions=np.zeros((cases, len(COUNTS))),
        thresholds=np.zeros((cases, len(COUNTS), len(RATES))),
        bound=math.log10(forgeries + 1),
        counts=COUNTS * 1.0,
        trust=TRUST,
        rates=RATES,
        threshold=THRESHOLD,
        reject_below=REJECT_BELOW,
    )
