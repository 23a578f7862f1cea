"""The default method's pen and scan distances between all pairs, to join the paper's kernels."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from paraph._support.arrays import Floats, Indices, Singles
from paraph._support.threads import thread_map
from paraph.dtw import cdist
from paraph.ink.channels import shared_channels
from paraph.ink.motion import motion
from paraph.methods.learned.pen.descriptor import windows
from paraph.methods.learned.pen.matcher import PenModel
from paraph.methods.learned.scan.matcher import ScanModel
from paraph.methods.learned.scan.matching import Target, pair_up, warp_basis
from paraph.scans.skeleton import shape_features
from paraph.signature import Trajectory

NAMES = ("pen", "scan")
_NEAREST = 60


def pen_distances(model: PenModel, signatures: Sequence[Trajectory], columns: Indices) -> Floats:
    """Squared, from each signature to those numbered in `columns`."""
    timed = shared_channels(signatures).time
    motions = [motion(each, timed=timed) for each in signatures]
    descriptor = model.matcher.descriptors[timed]
    frames = [descriptor.run(windows(each.velocity, each.contact)).described for each in motions]
    lengths = np.array(list(map(len, frames)))
    chosen = frames if len(columns) == len(frames) else [frames[number] for number in columns]
    costs = cdist(frames, chosen, penalty=model.matcher.settings.penalty) ** 2
    return np.asarray(costs / np.add.outer(lengths, lengths[columns]))


def scan_distances(
    model: ScanModel, signatures: Sequence[Trajectory], columns: Indices, rough: Singles
) -> Floats:
    """Squared, between drawings. Only the pairs nearest by the `rough` distances are matched.

    The rest count as the farthest of those. No label decides which pairs are matched.
    """
    matcher = model.matcher

    def target(signature: Trajectory) -> Target:
        features = shape_features(signature)
        return matcher.projection.target(features.skeleton, features.keys)

    def row(number: int) -> Floats:
        own, distances = targets[number], np.full(len(columns), np.nan)
        basis = warp_basis(own.places)
        for place in rough[number].argsort()[:_NEAREST]:
            other = targets[columns[place]]
            pairing = pair_up(own.places, own.described, basis, other, matcher.settings.tightness)
            distances[place] = pairing.mean_distance * (other is not own)
        return distances

    with threadpool_limits(1):
        targets = thread_map(target, signatures)
        table = np.array(thread_map(row, range(len(targets))))
    table = np.nan_to_num(table, nan=np.nanmax(table))
    # A kernel must be symmetric.
    table[columns] = np.minimum(table[columns], table[columns].T)
    return np.asarray(table**2)
