import pytest

from paraph.methods.plain_dtw import PlainDtw
from paraph.training.dtw_thresholds import fit


def test_the_shipped_thresholds_come_from_the_corpora_that_they_name(real_corpus):
    shipped = PlainDtw.shipped()
    refitted = fit([real_corpus(name) for name in shipped.fitted_on])
    assert refitted.fitted_on == shipped.fitted_on
    assert refitted.thresholds == pytest.approx(shipped.thresholds, abs=0.002)
