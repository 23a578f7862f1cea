"""What people do instead of signing, or besides: stray taps, and marks that are no signature."""

from dataclasses import replace
from typing import Any

import numpy as np

from paraph.signature import CHANNELS, Trajectory

_RATE, _SIZE = 100, 150
# The strokes of each, as the corners that the pen aims at.
MARKS: dict[str, list[Any]] = {
    "circle": [np.exp(1j * np.linspace(1.5, 8, 13))],
    "tick": [[0.4j, 0.3, 1 + 1.1j]],
    "letter L": [[1.3j, 0, 0.8]],
    "cross": [[1j, 1], [1 + 1j, 0]],
    "letter M": [[0, 0.1 + 1j, 0.5 + 0.3j, 0.9 + 1j, 1]],
    "star": [np.exp(1j * np.pi * (0.5 + 0.8 * np.arange(6)))],
    "double loop": [np.exp(1j * np.linspace(1.5, 14, 25))],
    "zigzag": [0.3 * np.arange(7) + 1j * (np.arange(7) % 2)],
}


def with_a_tap(signature: Trajectory, random: np.random.Generator, *, before: bool) -> Trajectory:
    """A touch of a few points, on or around the signature, 0.1 to 3 seconds from it."""
    assert signature.t is not None
    count, inked = int(random.integers(1, 6)), np.flatnonzero(signature.pen_down)
    end = inked[0 if before else -1]
    held = {k: v for k in CHANNELS if (v := getattr(signature, k)) is not None}
    # One more point, in the air, parts it from the signature.
    tap = {name: np.full(count + 1, values[end]) for name, values in held.items()}
    for name in ("x", "y"):
        low, span = held[name][inked].min(), np.ptp(held[name][inked])
        tap[name] = low + span * (random.uniform(-0.4, 1.4) + random.normal(0, 0.001, count + 1))
    tap["pen_down"][0] = False
    waits = np.exp(random.uniform(np.log(0.1), np.log(3))) + np.arange(count + 1) / _RATE
    tap["t"] = signature.t[0] - waits if before else signature.t[-1] + waits
    joined: dict[str, Any] = {
        k: np.append(tap[k][::-1], v) if before else np.append(v, tap[k]) for k, v in held.items()
    }
    return replace(signature, **joined)


def simple_mark(name: str, person: int, number: int) -> Trajectory:
    """One of `MARKS`. People differ in shape and pace about twice as much as their own tries do."""
    habit, chance = np.random.default_rng([1, person]), np.random.default_rng([2, person, number])

    def noise(scale: float, size: int = 1) -> Any:
        return scale * (habit.normal(size=size) + 0.4 * chance.normal(size=size))

    width, slant, pace = np.exp(noise(0.12)), noise(0.1), np.exp(noise(0.25))
    rows, start = [], 0.0
    for corners in map(np.array, MARKS[name]):
        spread, wait = (0.03, 0.06) if len(corners) > 10 else (0.06, 0.17)
        aims = corners + noise(spread, len(corners)) + 1j * noise(spread, len(corners))
        aims = aims.real * width + aims.imag * (1j + slant)
        onsets = np.cumsum(pace * wait * np.exp(noise(0.15, len(aims) - 1)))
        t = np.arange(onsets[0] - 0.1 * pace[0], onsets[-1] + 0.1 * pace[0], 1 / _RATE)
        done = 1 / (1 + np.exp((onsets - t[:, None]) / (0.03 * pace)))
        path = _SIZE * (aims[0] + done @ np.diff(aims))
        rows.append(np.column_stack([path.real, path.imag, t - t[0] + start, t > t[0]]))
        start = rows[-1][-1, 2] + 0.15
    x, y, t, down = np.vstack(rows).T
    x, y = chance.normal([x, y], 0.3)
    return Trajectory(x, y, t, pen_down=down)
