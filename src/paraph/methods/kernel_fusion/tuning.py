"""Chooses each kernel's width and a rule's bias inside one training set, by leaving one out.

An SVM gives every reference an output of 1, however narrow its kernel. New genuine signatures
score lower, and leaving one out shows by how much.
"""

from dataclasses import replace

import numpy as np

from paraph._support.arrays import Floats, Mask
from paraph.methods.kernel_fusion.fusion import Fused, fuse
from paraph.methods.kernel_fusion.radial import Radial

_WIDTHS = (1.0, 0.5, 0.25)
# A narrower kernel must save this many errors, as a smaller gain is mostly chance.
_LEAST_GAIN = 0.5
_NEAREST, _HARDEST = 40, 5
_SOFTNESS = 0.1
# Indefinite kernels and repeated signatures can make the system singular.
_RIDGE = 1e-6
_LEAST_DOUBT = 0.05
# With fewer, leaving one out says too little.
LEAST_REFERENCES = 3


def left_out(gram: Floats, rule: Fused) -> Floats:
    """Each signature's output from the rule trained without it.

    This is the span rule of Chapelle and Vapnik, which is exact if the support does not change.
    """
    support = rule.support
    system = np.pad(gram[np.ix_(support, support)], (0, 1), constant_values=1)
    system[-1, -1] = 0
    spans = np.linalg.inv(system + _RIDGE * np.eye(len(system))).diagonal()[:-1]
    outputs = gram[:, support] @ rule.coefficients + rule.intercept
    outputs[support] -= rule.coefficients / spans
    return outputs


def with_bias(rule: Fused, kernels: Floats, genuine: Mask, forgeries: int) -> Fused:
    """The rule with its 0 midway between the references and the hardest counterexamples."""
    outputs = left_out(np.einsum("k,kij->ij", rule.weights, kernels), rule)
    middle = _middle(outputs[genuine], _hardest(outputs[~genuine], forgeries))
    # A signature unlike all in training scores the intercept, and must still be rejected.
    return replace(rule, intercept=min(rule.intercept - middle, -_LEAST_DOUBT))


def with_widths(radial: Radial, squared: Floats, genuine: Mask, c: float) -> Radial:
    """Each kernel at the width where it errs least alone, against the nearest counterexamples."""
    widths = []
    for number, table in enumerate(squared):
        remoteness = np.where(genuine, -1, table[genuine].mean(axis=0))
        near = remoteness.argsort()[: genuine.sum() + _NEAREST]
        alone, among = radial.only(np.array([number])), table[np.ix_(near, near)][None]
        chosen, to_beat = 1.0, np.inf
        for width in _WIDTHS:
            if to_beat <= 0:
                break
            if (errors := _errors(alone.kernels(among / width), genuine[near], c)) < to_beat:
                chosen, to_beat = width, errors - _LEAST_GAIN
        widths.append(chosen)
    return radial._replace(units=radial.units * widths)


def _errors(kernel: Floats, genuine: Mask, c: float) -> float:
    """A smooth count, as so few signatures would tie a plain one."""
    outputs = left_out(kernel[0], fuse(kernel, genuine, c=c, selectivity=0))
    own, hardest = outputs[genuine], _hardest(outputs[~genuine], _HARDEST)
    middle = _middle(own, hardest)
    scale = _SOFTNESS * max(abs(own.mean() - np.median(outputs[~genuine])), _RIDGE)
    wrongness = np.append(middle - own, hardest - middle) / scale
    return float((1 + np.tanh(wrongness / 2)).sum() / 2)


def _hardest(outputs: Floats, forgeries: int) -> Floats:
    return np.sort(outputs)[-min(forgeries, _HARDEST) :]


def _middle(own: Floats, hardest: Floats) -> float:
    return float(own.mean() + hardest.mean()) / 2
