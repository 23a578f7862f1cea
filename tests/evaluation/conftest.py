import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.metrics import roc_curve


@pytest.fixture(scope="session")
def peer_eer():
    """The EER by another route: the root of scikit-learn's ROC curve."""

    def eer(genuine, forged):
        labels = [1] * len(genuine) + [0] * len(forged)
        false_accept, true_accept, _ = roc_curve(labels, [*genuine, *forged])
        return brentq(lambda rate: 1 - rate - np.interp(rate, false_accept, true_accept), -1e-9, 1)

    return eer
