"""Cuts a table of distances into tiles that keep the lanes full."""

from collections.abc import Iterator
from typing import NamedTuple

from paraph._support.vectors import LANES
from paraph.dtw.problem import LONGEST_IN_SINGLE

# A cell takes about this many times as long in the pair kernel as in a full block.
_PAIR_COST = 4
_SHARES_PER_THREAD = 6
# Smaller tiles spend their time in Python, and larger ones would keep an interrupt waiting.
_LEAST_TILE_CELLS, _MOST_TILE_CELLS = 2_000_000, 1_000_000_000

Tile = tuple[list[int], list[int]]


class Packing(NamedTuple):
    """Sequences in blocks, longest first. `overhead` is the work over that of full blocks."""

    blocks: list[list[int]]
    overhead: float


def pack(sequences: range, lengths: list[int]) -> Packing:
    """The cheapest way to share out sequences between blocks and the pair kernel.

    A block takes as long as its longest member, however few lanes it fills.
    """
    order = sorted(sequences, key=lengths.__getitem__, reverse=True)
    in_double = sum(lengths[sequence] > LONGEST_IN_SINGLE for sequence in order)
    # For the sequences from each position on: their least cost, and where the first block ends.
    best = [(0, 0)] * (len(order) + 1)
    for start in reversed(range(len(order))):
        end = min(start + LANES, in_double if start < in_double else len(order))
        longest = lengths[order[start]]
        alone = _PAIR_COST * longest + best[start + 1][0], start + 1
        best[start] = min(alone, (LANES * longest + best[end][0], end))

    blocks, start = [], 0
    while start < len(order):
        blocks.append(order[start : best[start][1]])
        start = best[start][1]
    return Packing(blocks, best[0][0] / sum(lengths[sequences.start : sequences.stop]))


def tiles(queries: Packing, members: Packing, lengths: list[int], threads: int) -> Iterator[Tile]:
    """Runs of queries against blocks of members, each of one precision.

    Tiles shrink as the work runs out, so that threads finish together. Given one packing twice,
    a tile also stands for its mirror image.
    """
    waiting = [query for block in queries.blocks for query in block]
    widths = [sum(lengths[member] for member in block) for block in members.blocks]
    height, width_left = sum(lengths[query] for query in waiting), sum(widths)
    for block, width in zip(members.blocks, widths, strict=True):
        share = height * width_left // (1 if threads == 1 else _SHARES_PER_THREAD * threads)
        points = min(max(share, _LEAST_TILE_CELLS), _MOST_TILE_CELLS) // width
        width_left -= width
        start = total = 0
        for end, query in enumerate(waiting, 1):
            total += lengths[query]
            if (
                total >= points
                or end == len(waiting)
                or lengths[query] > LONGEST_IN_SINGLE >= lengths[waiting[end]]
            ):
                yield waiting[start:end], block
                start, total = end, 0
        if queries is members:
            waiting, height = waiting[len(block) :], width_left
