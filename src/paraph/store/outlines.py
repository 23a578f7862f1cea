"""As little of an accepted signature as it takes to know it again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paraph.ink.copies import Fingerprint, Originals, fingerprint
from paraph.signature import Signature, Trajectory

_PEN, _SCAN = b"p", b"s"
# Fine enough to tell all signings apart, and too coarse to notice a shift or a change of unit.
_GRID = 500
_MOST_POINTS = 1200


class Outline(NamedTuple):
    """`exact` is the same for the same signature. `loose` also finds it when it is disguised."""

    exact: bytes
    loose: bytes


def outline(signature: Signature) -> Outline:
    """The signature must be no trivial mark."""
    if isinstance(signature, Trajectory):
        means, noise = fingerprint(signature)
        exact = (means[-1].view(np.float64) * _GRID).round().astype("<i2").tobytes()
        return Outline(exact, _PEN + np.append(means, noise).astype("<c8").tobytes())
    from paraph.ink.paper.figure import portrait  # pen signatures need not wait for SciPy

    figure, harmonics, *_ = portrait(signature)
    stride = len(figure.places) // _MOST_POINTS + 1
    parts: list[ArrayLike] = [
        [figure.step * stride],
        harmonics.ravel(),
        figure.places[::stride],
        figure.axes[::stride],
    ]
    return Outline(
        signature.pixels.tobytes(), _SCAN + np.concatenate(parts).astype("<c8").tobytes()
    )


def is_among(signature: Signature, loose: Sequence[bytes]) -> bool:
    kind = _PEN if isinstance(signature, Trajectory) else _SCAN
    rows = [np.frombuffer(each[1:], "<c8").astype(complex) for each in loose if each[:1] == kind]
    if isinstance(signature, Trajectory):
        earlier = [Fingerprint(row[:-1].reshape(3, -1), row[-1].real) for row in rows]
        return bool(earlier and Originals(earlier).copied_by(signature).any())
    from paraph.ink.paper.copies import is_copy
    from paraph.ink.paper.figure import Figure, portrait

    query = portrait(signature)
    for row in rows:
        step, harmonics, points = np.split(row, [1, 1 + query.harmonics.size])
        places, axes = np.split(points, 2)
        figure = Figure(places, axes, np.empty(0, np.float32), step[0].real)
        if is_copy(
            query, query._replace(figure=figure, harmonics=harmonics.reshape(query.harmonics.shape))
        ):
            return True
    return False
