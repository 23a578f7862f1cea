"""Synthetic signatures from the sigma-lognormal model of handwriting.

In that model (Plamondon and Djioua, 2006) the pen's velocity is a sum of overlapping impulses,
each along a circular arc with a speed that is lognormal in time. A signer is one plan of such
impulses. A genuine signature varies the plan a little. A forgery keeps its rough shape, but is
slower and has the forger's own rhythm, pressure and grip.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from paraph._support.arrays import Floats, Mask, Points
from paraph.errors import require_whole
from paraph.signature import Trajectory

_RATE = 100
_PLAN, _GENUINE, _FORGERY = range(3)
_erf = np.vectorize(math.erf, otypes=[np.float64])


@dataclass(frozen=True)
class _Plan:
    """Each array has one entry an impulse."""

    reach: Points  # from one virtual target to the next, in millimetres
    bend: Floats  # the angle that the arc turns through
    wait: Floats  # seconds since the impulse before
    delay: Floats  # the lognormal's median, exp(mu)
    spread: Floats  # its sigma
    force: Floats
    in_air: Mask
    grip: Floats  # azimuth and altitude, for the whole signature


class SyntheticSigner:
    """An imaginary person. The same seed and number always give the same signature.

    >>> signer = SyntheticSigner(seed=7)
    >>> len(signer.forgery(0)) > len(signer.genuine(0))
    True
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._plan = _invent(self._random(_PLAN, 0))

    def genuine(self, number: int) -> Trajectory:
        """Give this person's signature with this number. Each number is another signing."""
        random = self._random(_GENUINE, number)
        return _perform(_vary(self._plan, random, shape=0.1, rhythm=0.14, touch=0.1), random)

    def forgery(self, number: int) -> Trajectory:
        """Give the skilled forgery of their signature with this number."""
        random = self._random(_FORGERY, number)
        plan = _vary(self._plan, random, shape=0.25, rhythm=0.4, touch=0.45)
        slower = random.uniform(1.5, 2.3)
        # The impulses overlap less, as they do when a hand stops to look at the original.
        plan = replace(plan, wait=plan.wait * slower, delay=plan.delay * slower**0.4)
        return _perform(plan, random)

    def _random(self, kind: int, number: int) -> np.random.Generator:
        require_whole("seed", self.seed)
        require_whole("a signature's number", number)
        return np.random.default_rng([self.seed, kind, number])


def _invent(random: np.random.Generator) -> _Plan:
    """Upstrokes and downstrokes in turn, drifting to the right, with a lift here and there."""
    count = int(random.integers(16, 28))
    heights = random.gamma(2.5, 2.2, count + 1) * np.resize([-0.4, 1.0], count + 1)
    heights[:3] *= 1.8  # a capital
    slant = random.uniform(-0.1, 0.5)
    targets = np.cumsum(random.normal(2.2, 3.0, count + 1)) + heights * (slant + 1j)
    in_air = np.zeros(count, np.bool_)
    in_air[random.choice(np.arange(3, count - 3, 3), random.integers(1, 4), replace=False)] = True
    return _Plan(
        reach=np.diff(targets),
        bend=random.normal(0, 1.3, count),
        wait=random.uniform(0.06, 0.15, count),
        delay=random.uniform(0.14, 0.2, count),
        spread=random.uniform(0.2, 0.32, count),
        force=random.uniform(0.3, 0.9, count),
        in_air=in_air,
        grip=random.normal([135, 55], [15, 5]),
    )


def _vary(
    plan: _Plan, random: np.random.Generator, *, shape: float, rhythm: float, touch: float
) -> _Plan:
    def noise(scale: float) -> Floats:
        """One part for each impulse, and one that they share."""
        return scale * (random.normal(size=len(plan.reach)) + 0.4 * random.normal())

    return replace(
        plan,
        reach=plan.reach * np.exp(noise(shape) + 0.5j * noise(shape)),
        bend=plan.bend + noise(3 * shape),
        wait=plan.wait * np.exp(noise(rhythm)),
        delay=plan.delay * np.exp(noise(rhythm / 3)),
        spread=plan.spread * np.exp(noise(rhythm / 3)),
        force=plan.force * np.exp(noise(touch)),
        grip=plan.grip + touch * random.normal(0, [30, 10]),
    )


def _perform(plan: _Plan, random: np.random.Generator) -> Trajectory:
    onset = np.cumsum(plan.wait)
    peak = onset + plan.delay
    begin = (onset + plan.delay * np.exp(-2 * plan.spread)).min()
    end = (onset + plan.delay * np.exp(2 * plan.spread)).max()
    t = np.arange(begin, end, 1 / _RATE)

    # The share of each impulse's arc that is done at each time, as [time, impulse].
    elapsed = np.maximum(t[:, None] - onset, 1e-9)
    done = 0.5 + 0.5 * _erf(np.log(elapsed / plan.delay) / (plan.spread * math.sqrt(2)))
    along_arc = np.expm1(1j * plan.bend * done) / np.expm1(1j * plan.bend)
    position = (plan.reach * along_arc).sum(axis=1)

    down = ~plan.in_air[np.abs(t[:, None] - peak).argmin(axis=1)]
    contact = down * np.convolve(down, np.full(5, 0.2), "same")
    pressure = contact * np.interp(t, np.sort(peak), plan.force)
    sway = position - position.mean()
    return Trajectory(
        position.real + random.normal(0, 0.02, len(t)),
        position.imag + random.normal(0, 0.02, len(t)),
        t - begin,
        pressure=pressure,
        azimuth=(plan.grip[0] - 0.2 * sway.real) % 360,
        altitude=np.clip(plan.grip[1] - 0.3 * sway.imag, 0, 90),
        device="synthetic",
    )
