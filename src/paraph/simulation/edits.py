"""The edits by which someone who holds a recording might pass it off as a new signature."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from paraph._support.arrays import Indices, Points
from paraph.dtw import align
from paraph.ink.filters import filtered, gaussian
from paraph.signature import CHANNELS, Trajectory
from paraph.simulation.devices import resampled

Random = np.random.Generator


def trimmed(signature: Trajectory, random: Random) -> Trajectory:
    """By up to a tenth at each end."""
    start, end = random.integers(len(signature) // 10 + 1, size=2)
    return _part(signature, slice(start, -end - 1))


def thinned(signature: Trajectory, random: Random) -> Trajectory:
    """To two points in three, to every other point, or at random. Lifts stay marked."""
    numbers = np.arange(len(signature))
    ways = (numbers % 3 > 0, numbers % 2 > 0, random.random(len(numbers)) > 0.25)
    return _part(signature, ways[random.integers(len(ways))] | ~signature.pen_down)


def without_a_stroke(signature: Trajectory, random: Random) -> Trajectory:
    """One that is under a third of the whole, if there is any."""
    short = [each for each in signature.strokes if 3 * len(each) < signature.pen_down.sum()]
    kept = np.ones(len(signature), np.bool_)
    if short:
        kept[short[random.integers(len(short))]] = False
    return _part(signature, kept)


def without_a_channel(signature: Trajectory, random: Random) -> Trajectory:
    choices = (("t",), ("pressure",), ("azimuth", "altitude"), ("device",))
    absent: dict[str, Any] = dict.fromkeys(choices[random.integers(len(choices))])
    return replace(signature, **absent)


def stretched(signature: Trajectory, random: Random) -> Trajectory:
    across, up = np.exp(random.uniform(-0.18, 0.18, 2))
    return _moved(signature, signature.x * across + 1j * signature.y * up)


def slanted(signature: Trajectory, random: Random) -> Trajectory:
    return _moved(signature, signature.x + signature.y * (1j + random.uniform(-0.25, 0.25)))


def bent(signature: Trajectory, random: Random) -> Trajectory:
    """By waves of 2% to 5% of its size, along the writing or across the pad."""
    axes = np.array([signature.y, signature.x])
    sides = np.ptp(axes, axis=1, keepdims=True)
    along = axes / sides if random.random() < 0.5 else np.linspace(0, 1.5, len(signature))
    waves = np.sin(2 * np.pi * (random.uniform(0.4, 1, (2, 1)) * along + random.random((2, 1))))
    y, x = axes + random.uniform(0.02, 0.05) * sides * waves
    return _moved(signature, x + 1j * y)


def at_another_speed(signature: Trajectory, random: Random) -> Trajectory:
    """Up to a fifth faster or slower, by its clock alone or sampled anew."""
    if signature.t is None:
        return signature
    played = replace(signature, t=signature.t * random.uniform(0.8, 1.25))
    return played if random.random() < 0.5 else resampled(played, _rate(signature), random.random())


def noised(signature: Trajectory, random: Random) -> Trajectory:
    """Each point moves by up to 2% of the width."""
    noise = random.normal(0, random.uniform(0, 0.02) * np.ptp(signature.x), (len(signature), 2))
    return _moved(signature, signature.places + noise @ [1, 1j])


def unevenly_retimed(signature: Trajectory, random: Random) -> Trajectory:
    """Its pace swings by up to a fifth, about once a second, and it is sampled anew."""
    assert signature.t is not None
    t, pace = signature.t - signature.t[0], random.uniform(3, 9)
    swing = random.uniform(0.1, 0.2) / pace * np.sin(pace * t + random.uniform(0, 7))
    return resampled(replace(signature, t=t + swing), _rate(signature), random.random())


def combined(signature: Trajectory, random: Random) -> Trajectory:
    """Two to four of `EDITS`."""
    for number in random.permutation(len(EDITS))[: random.integers(2, 5)]:
        signature = EDITS[number](signature, random)
    return signature


def spliced(first: Trajectory, second: Trajectory) -> Trajectory:
    """The first half of one, and then the matching rest of the other."""
    path = _matched(first, second)
    mine, theirs = path[len(path) // 2]
    joined: dict[str, Any] = {}
    for name, a, b in _shared(first, second):
        shift = a[mine] - b[theirs] if name in ("x", "y", "t") else 0
        joined[name] = np.append(a[:mine], b[theirs:] + shift)
    return replace(first, **joined)


def averaged(first: Trajectory, second: Trajectory) -> Trajectory:
    """Halfway between the two at each matching moment, on the clock of the first."""
    mine, theirs = _matched(first, second).T
    moments = filtered(np.bincount(mine, theirs) / np.bincount(mine), gaussian(3))
    means: dict[str, Any] = {
        name: (a + np.interp(moments, np.arange(len(b)), b)) / 2
        for name, a, b in _shared(first, second)
        if name not in ("t", "pen_down", "azimuth")
    }
    return replace(first, **means)


EDITS: tuple[Callable[[Trajectory, Random], Trajectory], ...] = (
    trimmed,
    thinned,
    without_a_stroke,
    without_a_channel,
    stretched,
    slanted,
    bent,
    at_another_speed,
)


def _part(signature: Trajectory, kept: Any) -> Trajectory:
    held = {name: getattr(signature, name) for name in CHANNELS}
    return replace(signature, **{k: v[kept] for k, v in held.items() if v is not None})


def _moved(signature: Trajectory, places: Points) -> Trajectory:
    """A recording in whole units stays in whole units."""
    if (signature.x == signature.x.round()).all():
        places = places.round()
    return replace(signature, x=places.real, y=places.imag)


def _rate(signature: Trajectory) -> float:
    assert signature.t is not None
    steps = np.diff(signature.t)
    return float(1 / np.median(steps[steps > 0]))


def _matched(*pair: Trajectory) -> Indices:
    centred = [(each.places - each.places.mean()) / each.places.std() for each in pair]
    a, b = (np.column_stack([z, 10 * np.gradient(z)]).view(np.float64) for z in centred)
    return align(a, b).path


def _shared(first: Trajectory, second: Trajectory) -> list[tuple[str, Any, Any]]:
    channels = [(name, getattr(first, name), getattr(second, name)) for name in CHANNELS]
    return [each for each in channels if each[1] is not None]
