"""The radial kernel (4), scaled for each metric from one signer's training set."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Mask

_GAMMA = 0.25
_NEAREST_FORGERIES = 5
_WIDENING = 1.15
# A lone reference has no spread, so these shares of its squared distance to the rest stand in.
_SHARE_OF_FORGERIES, _SHARE_OF_OTHERS = 0.7, 0.38
_SAME_SIGNATURE = 1e-6
_LEAST_VARIANCE = _LEAST_HEIGHT = 0.02


class Radial(NamedTuple):
    """For each metric, the unit of its squared distances and its kernel's value at distance 0."""

    units: Floats
    heights: Floats

    @staticmethod
    def fit(squared: Floats, genuine: Mask, *, has_forgeries: bool) -> "Radial":
        """`squared` is [metric, signature, signature]."""
        scales = [_scale(rows, genuine, has_forgeries) for rows in squared[:, genuine]]
        reaches, heights = np.transpose(scales)
        return Radial(_GAMMA * np.where(reaches > 0, reaches, 1), heights / heights.mean())

    def only(self, metrics: Indices) -> "Radial":
        return Radial(self.units[metrics], self.heights[metrics])

    def kernels(self, squared: Floats) -> Floats:
        """`squared` has one table of squared distances for each metric."""
        values = squared * (-_GAMMA / self.units[:, None, None])
        np.exp(values, out=values)
        values *= self.heights[:, None, None]
        return values


def _scale(rows: Floats, genuine: Mask, has_forgeries: bool) -> tuple[float, float]:
    """The squared distance at which the kernel falls to 1/e of its height, and that height.

    `rows` has the squared distance from each reference to each signature.
    """
    rest = rows[:, ~genuine]
    forged = rest[:, rest.mean(axis=0).argsort()[:_NEAREST_FORGERIES]]
    far = float(forged.mean())
    among = rows[:, genuine]
    distinct = among > _SAME_SIGNATURE * far
    if not distinct.any():
        return far * (_SHARE_OF_FORGERIES if has_forgeries else _SHARE_OF_OTHERS), 1.0
    near = float(among[distinct].mean())
    if not has_forgeries:  # other people lie too far off to say where forgeries begin
        return _WIDENING * near, 1.0

    # A metric that parts the two kinds well starts with a larger say.
    own = np.log(np.where(distinct, among, 1)).sum(axis=0) / np.maximum(distinct.sum(axis=0), 1)
    foreign = np.log(forged + _SAME_SIGNATURE * near).mean(axis=0)
    parting = (foreign.mean() - own.mean()) / np.sqrt(foreign.var() + own.var() + _LEAST_VARIANCE)
    return _WIDENING * np.sqrt(near * far), max(parting, _LEAST_HEIGHT)
