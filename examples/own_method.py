"""Evaluate a method of your own beside paraph's. This one looks only at how long signing took.

Usage: python examples/own_method.py CORPUS
"""

import sys

import numpy as np

import paraph


def log_durations(signatures):
    return np.log([signature.t[-1] - signature.t[0] for signature in signatures])


class DurationTemplate(paraph.Template):
    threshold = -0.25

    def __init__(self, references):
        self.usual = log_durations(references).mean()

    def match(self, signatures):
        return -np.abs(log_durations(signatures) - self.usual)


class Duration:
    name = "duration"

    def enroll(self, references, *, forgeries, others):
        return DurationTemplate(references)


corpus = paraph.read_corpus(sys.argv[1])
for method in (Duration(), "dtw"):
    result = paraph.evaluate(corpus, method=method, protocol="first-5")
    print(f"{result.method}: EER {result.skilled.global_eer_percent:.1f}%")
