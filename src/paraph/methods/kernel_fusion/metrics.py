"""The seven components of a signature, and the metrics under the thirteen kernels of Table 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats
from paraph.dtw import cdist
from paraph.ink.channels import Channels
from paraph.ink.filters import DIFFERENCE, SMOOTHING, VELOCITY, filtered, gaussian
from paraph.ink.rendering import render
from paraph.ink.resampling import Samples
from paraph.methods.kernel_fusion.ellipses import Tree, ellipse_tree, tree_distances
from paraph.signature import Trajectory


class Metric(NamedTuple):
    """Distance (2) on these parts of the signal, or with no parts, distance (3) on the image."""

    parts: tuple[str, ...]
    penalty: float


_SUBSETS = (
    ("coordinates",),
    ("tilt",),
    ("pressure",),
    ("coordinates", "motion"),
    ("coordinates", "tilt", "pressure"),
    ("coordinates", "tilt", "pressure", "motion"),
)
_ON_LINE = [Metric(parts, penalty) for parts in _SUBSETS for penalty in (10, 20)]
METRICS = {f"K{number}": metric for number, metric in enumerate([*_ON_LINE, Metric((), 0)], 1)}

# The paper gives no units. In these, each part counts about equally and its penalties work well.
_UNITS = {"coordinates": 4.5, "motion": 2.0, "pressure": 5.0, "tilt": 20.0}
_ACCELERATION_UNIT = 7.0
# One part alone warps to a far smaller cost, which the same penalties would swamp.
_LONE_PART_GAINS = {"coordinates": 3.0, "tilt": 10.0, "pressure": 10.0}
# Where a letter lies varies more than its shape, so coordinates lose most of their moving average.
_DRIFT = 0.85 * gaussian(12)


class Representation(NamedTuple):
    parts: dict[str, Floats]
    tree: Tree


def kernel_names(channels: Channels) -> list[str]:
    """The kernels that these channels allow."""
    has = {"motion": channels.time, "pressure": channels.pressure, "tilt": channels.tilt}
    return [name for name, (parts, _) in METRICS.items() if all(has.get(p, True) for p in parts)]


def represent(signature: Trajectory, channels: Channels) -> Representation:
    def level(usual: float) -> float:
        # Two logarithms differ by the same in any unit that they share.
        return math.log(usual) if channels.device else 0.0

    samples = Samples(signature)
    axes = [axis - axis[0] for axis in (samples.x, samples.y)]
    shapes = [axis - filtered(axis, _DRIFT) for axis in axes]
    parts = {"coordinates": [(shape - shape.mean()) / (shape.std() or 1.0) for shape in shapes]}
    if channels.time:
        speed = np.hypot(*(filtered(axis, VELOCITY) for axis in axes))
        usual = speed.mean() or 1.0
        velocity = 2 * np.sqrt(speed / usual) + level(usual)
        parts["motion"] = [velocity, _ACCELERATION_UNIT * filtered(velocity, DIFFERENCE)]
    if channels.pressure:
        pressure = samples.pressure
        usual = np.abs(pressure[samples.ink]).mean() or 1.0
        parts["pressure"] = [filtered(pressure / usual, SMOOTHING) + level(usual)]
    if channels.tilt:
        tilt = samples.tilt
        parts["tilt"] = [tilt.real, tilt.imag]
    return Representation(
        {
            name: _UNITS[name] * np.transpose(signals)[samples.ink]
            for name, signals in parts.items()
        },
        ellipse_tree(render(signature, pressure=channels.pressure)),
    )


def squared_distances(
    name: str, a: Sequence[Representation], b: Sequence[Representation]
) -> Floats:
    """Under one kernel's metric, as [len(a), len(b)]. Given one list twice, pairs count once."""
    parts, penalty = METRICS[name]
    if not parts:
        return tree_distances([each.tree for each in a], [each.tree for each in b]) ** 2
    gain = _LONE_PART_GAINS[parts[0]] if len(parts) == 1 else 1.0

    def signals(group: Sequence[Representation]) -> list[Floats]:
        return [gain * np.hstack([each.parts[part] for part in parts]) for each in group]

    rows = signals(a)
    columns = rows if a is b else signals(b)
    lengths = np.add.outer([len(row) for row in rows], [len(column) for column in columns])
    return np.asarray(cdist(rows, columns, penalty=penalty) ** 2 / np.sqrt(lengths), np.float64)
