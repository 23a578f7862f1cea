"""Chooses which of many references are compared, so that work does not grow with their square."""

from collections.abc import Callable

import numpy as np

from paraph.ink.devices import Numbers

# The calibration has seen no more references than this.
MOST_COMPARED = 16
_LEAST_COMPARED = 5


def sample(numbers: Numbers, is_affordable: Callable[[Numbers], bool] = lambda _: True) -> Numbers:
    """As many as are affordable, spread evenly from the first to the latest."""
    if len(numbers) <= _LEAST_COMPARED:
        return numbers
    for count in range(min(len(numbers), MOST_COMPARED), 0, -1):
        places = np.linspace(0, len(numbers) - 1, count).round().astype(int)
        chosen = tuple(numbers[place] for place in places)
        if count <= _LEAST_COMPARED or is_affordable(chosen):
            break
    return chosen
