import numpy as np
import pytest

from paraph import ArgumentError, SyntheticSigner
from paraph.formats.paraph_json import dumps
from paraph.ink.triviality import triviality


def test_the_seed_and_the_number_fix_a_signature():
    made = [dumps(SyntheticSigner(s).genuine(n)) for s, n in [(1, 1), (1, 1), (1, 2), (2, 1)]]
    assert made[0] == made[1]
    assert len(set(made)) == 3
    with pytest.raises(ArgumentError):
        SyntheticSigner(-1)


@pytest.mark.parametrize("seed", range(20))
def test_signatures_are_plausible_and_forgeries_slower(seed):
    signer = SyntheticSigner(seed)
    genuine, forged = ([sign(n) for n in range(4)] for sign in (signer.genuine, signer.forgery))
    assert all(1 < each.t[-1] < 5 and not each.pen_down.all() for each in genuine)
    assert not any(map(triviality, genuine + forged))
    assert np.mean([each.t[-1] for each in forged]) > np.mean([each.t[-1] for each in genuine])
