"""Measures how far apart signatures lie, for the check on references and for their consistency."""

from collections.abc import Sequence

import numpy as np

from paraph.methods.learned.pen.descriptor import Descriptors
from paraph.methods.learned.pen.evidence import Reading
from paraph.methods.learned.pen.references import Norms
from paraph.methods.learned.pen.settings import Settings
from paraph.training.subjects import Subject

_REFERENCES, _STRANGERS = 5, 5
_QUANTILES = np.linspace(0, 1, 21)
# Nearly all of a signer's own signatures lie closer than the nearest 4% of strangers' do. That
# share is steadier between corpora than the few odd genuine signatures are.
_STRANGERS_LET_IN = 0.04


def fit_norms(subjects: Sequence[Subject], descriptors: Descriptors) -> Norms:
    """The subjects must all be different people."""
    strangeness, spreads = [], []
    for timed in (False, True):
        foreign, own = [], []
        for number, subject in enumerate(subjects):
            following = range(number + 1, number + min(_STRANGERS + 1, len(subjects)))
            strangers = [subjects[n % len(subjects)].genuine[-1] for n in following]
            signatures = [*subject.genuine[:_REFERENCES], *strangers]
            reading = Reading(descriptors, Settings(), signatures, timed=timed)
            table = reading.distances[:, :_REFERENCES]
            among = table[:_REFERENCES]
            own.append(among[np.isfinite(among)].mean())
            foreign.extend(table[_REFERENCES:].min(axis=1))
        strangeness.append(np.quantile(foreign, _STRANGERS_LET_IN))
        spreads.append(np.quantile(own, _QUANTILES))
    return Norms(np.array(strangeness), np.array(spreads))
