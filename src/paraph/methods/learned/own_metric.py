"""A distance under which the ways in which one signer varies count for less."""

from collections.abc import Sequence

import numpy as np

from paraph._support.arrays import Singles
from paraph._support.dense import dense


class OwnMetric:
    """Whitens the references' differences from each other. `shrinkage` pulls it back to plain."""

    def __init__(self, differences: Sequence[Singles], width: int, shrinkage: float) -> None:
        self._matrix, self._zeros = np.eye(width, dtype=np.float32), np.zeros(width, np.float32)
        if differences:
            rows = np.concatenate(differences)
            scatter = dense(rows.T.copy(), rows, self._zeros, -np.inf)
            variances, axes = np.linalg.eigh(scatter + np.float32(1e-6) * self._matrix)
            shrunk = (variances / variances.mean() + shrinkage) / (1 + shrinkage)
            self._matrix = np.ascontiguousarray(axes / np.sqrt(shrunk), np.float32)

    def lengths(self, differences: Singles) -> Singles:
        scaled = dense(differences, self._matrix, self._zeros, -np.inf)
        return np.asarray(np.sqrt(np.vecdot(scaled, scaled)))
