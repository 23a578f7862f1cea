"""Teaches the descriptor to put a writer's genuine signatures nearer than their forgeries.

The loss ranks DTW distances, and its gradient flows back along each best path. The network has two
layers, so its gradient is a few lines here, and training needs no deep-learning framework.
"""

import cmath
import math
from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from paraph._support.arrays import Floats, Indices, Singles
from paraph._support.compiling import kernel
from paraph._support.vectors import LANES, add_product, load, splat, store
from paraph.dtw.pair_kernel import warping_path
from paraph.ink.motion import Motion
from paraph.methods.learned.pen.blending import distance
from paraph.methods.learned.pen.descriptor import (
    INPUTS,
    OUTPUTS,
    Descriptor,
    windows,
)
from paraph.methods.learned.pen.settings import Settings

WRITERS, GENUINE, FORGED = 6, 5, 4
_AMONG = list(combinations(range(GENUINE), 2))
_PAIRS = np.array([*_AMONG, *product(range(GENUINE, GENUINE + FORGED), range(GENUINE))])
# [signature, pair]: a signature's score is its mean log distance to the other genuine ones.
_MEANS = np.array([np.any(n == _PAIRS, axis=1) for n in range(GENUINE + FORGED)], np.float64)
_MEANS[:GENUINE, len(_AMONG) :] = 0
_MEANS /= _MEANS.sum(axis=1, keepdims=True)

_HIDDEN, _PENALTY = 128, Settings().penalty
_TEMPERATURE = 0.1
_RATE, _DECAY, _WARM_UP = 3e-3, 0.2, 20
_SHARE_WITH_A_STRANGER = 0.2
_LONGEST = 1500
_SOFTENING = 0.01


class WriterMotions(NamedTuple):
    """A writer with at least `GENUINE` signatures and a forgery."""

    genuine: Sequence[Motion]
    forged: Sequence[Motion]


def fit_descriptor(
    writers: Sequence[WriterMotions],
    chances: Floats,
    steps: int,
    random: np.random.Generator,
    on_step: Callable[[], None],
) -> Descriptor:
    """Train by AdamW. `chances` says how often to draw each writer."""
    descriptor = untrained(random)
    means, squares = ([np.zeros_like(layer) for layer in descriptor] for _ in range(2))
    for step in range(1, steps + 1):
        drawn = random.choice(len(writers), WRITERS, p=chances / chances.sum())
        batch = [inputs for index in drawn for inputs in _disguised(writers, index, random)]
        _, gradients = loss_and_gradient(descriptor, batch)
        rate = _RATE * min(step / _WARM_UP, 1) * (1 + math.cos(math.pi * (step - 1) / steps)) / 2
        for layer, gradient, mean, square in zip(
            descriptor, gradients, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            stride = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            layer -= rate * (stride + _DECAY * layer)
        on_step()
    return descriptor


def untrained(random: np.random.Generator) -> Descriptor:
    def layer(inputs: int, outputs: int) -> tuple[Singles, Singles]:
        weights = random.normal(0, inputs**-0.5, (inputs, outputs))
        return weights.astype(np.float32), np.zeros(outputs, np.float32)

    return Descriptor(*layer(INPUTS, _HIDDEN), *layer(_HIDDEN, OUTPUTS))


def loss_and_gradient(descriptor: Descriptor, batch: Sequence[Singles]) -> tuple[float, Descriptor]:
    """`batch` has, writer after writer, the inputs of `GENUINE` and then `FORGED` signatures."""
    inputs, starts = np.concatenate(batch), np.cumsum([0, *map(len, batch)])
    firsts = np.arange(0, len(batch), GENUINE + FORGED)
    pairs = (firsts[:, None, None] + _PAIRS).reshape(-1, 2)
    hidden, gain, described = descriptor.run(inputs)
    totals, links = _align(described, starts, pairs)
    logs = np.log(totals / np.diff(starts)[pairs].sum(axis=1))
    loss, by_score = _ranking_loss(logs.reshape(len(firsts), -1) @ _MEANS.T)

    by_described = _spread(described, links, (by_score @ _MEANS).ravel() / totals)
    by_output = (by_described - described * np.vecdot(by_described, described)[:, None]) * gain
    by_hidden = (by_output @ descriptor.second.T) * (hidden > 0)
    return loss, Descriptor(
        inputs.T @ by_hidden, by_hidden.sum(axis=0), hidden.T @ by_output, by_output.sum(axis=0)
    )


def _ranking_loss(scores: Floats) -> tuple[float, Floats]:
    """For scores as [writer, signature], with its gradient.

    Forgeries should lie further off than the same writer's genuine signatures and, allowing for
    half of each writer's own spread, than anyone's, so that one threshold serves all.
    """
    writers = len(scores)
    allowing = np.eye(GENUINE + FORGED)
    allowing[:GENUINE] -= 0.5 / GENUINE
    contests = (
        (np.eye(GENUINE + FORGED), np.eye(writers)),
        (allowing, np.full((writers, writers), 0.5 / writers)),
    )
    loss, gradient = 0.0, np.zeros_like(scores)
    for transform, matches in contests:
        own, forged = np.hsplit(scores @ transform / _TEMPERATURE, [GENUINE])
        excess = own[:, :, None, None] - forged
        weights = matches[:, None, :, None] / (GENUINE * FORGED)
        loss += float((weights * np.logaddexp(0, excess)).sum()) * _TEMPERATURE
        slopes = weights / (1 + np.exp(-excess))
        gradient += np.hstack([slopes.sum(axis=(2, 3)), -slopes.sum(axis=(0, 1))]) @ transform.T
    return loss, gradient


def _disguised(
    writers: Sequence[WriterMotions], index: int, random: np.random.Generator
) -> list[Singles]:
    """Some of a writer's signatures, turned, mirrored, slanted and paced into a new writer's."""
    genuine, forged = writers[index]
    motions = [genuine[n] for n in random.choice(len(genuine), GENUINE, replace=False)]
    motions += [forged[n] for n in random.choice(len(forged), FORGED, replace=len(forged) < FORGED)]
    if len(writers) > 1 and random.random() < _SHARE_WITH_A_STRANGER:
        motions[-1] = writers[
            (index + int(random.integers(1, len(writers)))) % len(writers)
        ].genuine[0]

    turn, slant = cmath.rect(1, random.uniform(0, math.tau)), complex(*random.normal(0, 0.1, 2))
    mirrored, pace = random.random() < 0.5, math.exp(random.normal(0, 0.25))
    batch = []
    for each, (stretch, shear, twist) in zip(
        motions, random.normal(0, 0.03, (len(motions), 3)), strict=True
    ):
        samples = np.arange(len(each.velocity))
        at = np.linspace(0, samples[-1], min(math.ceil(len(samples) * pace), _LONGEST))
        velocity = np.interp(at, samples, each.velocity.conj() if mirrored else each.velocity)
        velocity += (slant + complex(stretch, shear) * 0.7) * velocity.conj()
        batch.append(
            windows(velocity * turn * cmath.rect(1, twist), np.interp(at, samples, each.contact))
        )
    return batch


@kernel
def _align(described: Singles, starts: Indices, pairs: Indices) -> tuple[Floats, Indices]:
    """Each pair's summed distance along its path, and the paths as rows of (pair, frame, frame)."""
    totals, count = np.zeros(len(pairs)), 0
    links = np.empty((2 * len(pairs) * np.diff(starts).max(), 3), np.intp)
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        first, second = described[starts[a] : starts[a + 1]], described[starts[b] : starts[b + 1]]
        for i, j in warping_path(first, second, _PENALTY):
            totals[pair] += math.sqrt(distance(first, i, second, j) ** 2 + _SOFTENING**2)
            links[count, 0], links[count, 1], links[count, 2] = pair, starts[a] + i, starts[b] + j
            count += 1
    return totals, links[:count]


@kernel
def _spread(described: Singles, links: Indices, by_total: Floats) -> Singles:
    """The gradient for each frame, from the gradient for each pair's summed distance."""
    gradient = np.zeros_like(described)
    for pair, i, j in links:
        length = math.sqrt(distance(described, i, described, j) ** 2 + _SOFTENING**2)
        scale = splat(np.float32(by_total[pair] / length))
        for column in range(0, OUTPUTS, LANES):
            for own, other in ((i, j), (j, i)):
                at = own * OUTPUTS + column
                apart = load(described, at) - load(described, other * OUTPUTS + column)
                store(gradient, at, add_product(load(gradient, at), scale, apart))
    return gradient
