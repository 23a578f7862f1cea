"""A small network that describes each frame by the 90 ms of movement around it."""

from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Points, Singles
from paraph._support.compiling import short_kernel
from paraph._support.dense import COLUMNS, dense
from paraph.ink.motion import STRIDE
from paraph.methods.learned.model_file import ModelFile

_SPAN, _SIGNALS = 9, 4
INPUTS, OUTPUTS = _SPAN * _SIGNALS, 32
# Against a mean speed of 1. Below these, direction and speed are mostly noise.
_SLOW_FOR_DIRECTION, _SLOW_FOR_SPEED = 0.1, 0.15


class Activations(NamedTuple):
    """`described` has rows of length 1, and `gain` is what made them so."""

    hidden: Singles
    gain: Singles
    described: Singles


class Descriptor(NamedTuple):
    """One hidden layer of rectified units."""

    first: Singles
    first_bias: Singles
    second: Singles
    second_bias: Singles

    @staticmethod
    def read(file: ModelFile, name: str) -> "Descriptor":
        first = file.numbers(f"{name}.first", (INPUTS, None), np.float32)
        if (hidden := first.shape[1]) % COLUMNS:
            raise ValueError(name)
        rest = zip(Descriptor._fields[1:], ((hidden,), (hidden, OUTPUTS), (OUTPUTS,)), strict=True)
        return Descriptor(first, *(file.numbers(f"{name}.{k}", s, np.float32) for k, s in rest))

    def run(self, inputs: Singles) -> Activations:
        return Activations(*_run(inputs, *self))


class Descriptors(NamedTuple):
    """For signatures played at one speed, and at their own pace."""

    untimed: Descriptor
    timed: Descriptor


@short_kernel
def _run(
    inputs: Singles, first: Singles, first_bias: Singles, second: Singles, second_bias: Singles
) -> tuple[Singles, Singles, Singles]:
    hidden = dense(inputs, first, first_bias, 0.0)
    outputs = dense(hidden, second, second_bias, -np.inf)
    gain = np.empty((len(inputs), 1), np.float32)
    for frame in range(len(inputs)):
        total = np.float32(1e-6)
        for k in range(OUTPUTS):
            total += outputs[frame, k] ** 2
        gain[frame, 0] = scale = np.float32(1 / np.sqrt(total))
        for k in range(OUTPUTS):
            outputs[frame, k] *= scale
    return hidden, gain, outputs


@short_kernel
def windows(velocity: Points, contact: Floats) -> Singles:
    """The network's inputs, as [frame, sample and signal]: direction, log speed and lift."""
    signals = np.zeros((len(velocity) + _SPAN) * _SIGNALS, np.float32)
    for i in range(len(velocity)):
        vx, vy = velocity[i].real, velocity[i].imag
        speed, at = np.sqrt(vx * vx + vy * vy), (i + _SPAN // 2) * _SIGNALS
        signals[at] = 1.5 * vx / (speed + _SLOW_FOR_DIRECTION)
        signals[at + 1] = 1.5 * vy / (speed + _SLOW_FOR_DIRECTION)
        signals[at + 2] = 1.5 * np.log(speed + _SLOW_FOR_SPEED)
        signals[at + 3] = 2 * (1 - contact[i])
    inputs = np.empty((-(-len(velocity) // STRIDE), INPUTS), np.float32)
    for frame in range(len(inputs)):
        for k in range(INPUTS):
            inputs[frame, k] = signals[frame * STRIDE * _SIGNALS + k]
    return inputs
