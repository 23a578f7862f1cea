"""The constants of the pen matcher. A model's file holds its own; these serve new training."""

from typing import NamedTuple


class Settings(NamedTuple):
    # What aligning two descriptions costs for each repeated frame.
    penalty: float = 0.05
    # A reference's share in the blend falls by e for each 1 / sharpness of descriptor distance.
    sharpness: float = 8.0
    # Where outlines fit poorly, the angle between them is a guess, and the signature stays upright.
    reluctance_to_turn: float = 4.0
    # Hardly any genuine signature comes closer than this, so a closer one shows a dull sensor and
    # earns no more. These are for the terms up to "nearest reference".
    floors: tuple[float, ...] = (0.05, 0.03, 0.15, 0.18, 0.04, 0.025, 0.05)
    least_size_change: float = 0.05
    # Hurrying through the air must not outweigh the ink, nor must one long interruption.
    most_for_pauses: float = 1.0
    # The public corpora span this. Beyond it, the weight of slowness would be a guess.
    slowness_seen: tuple[float, float] = (0.9, 2.2)
    # Skilled forgers seldom stray this far in layout, but a stranger's simple signature does.
    foreign_layout: float = 0.45
    # The power of layout in the distance between two references.
    layout_in_distance: float = 0.6
    # How far a signer's own metric is pulled back to the plain one.
    shrinkage: float = 0.5
    # Past this logarithm of pace, shape has wholly taken the place of movement.
    most_pace: float = 1.3
    # Marks of less intricacy than the first are refused. Up to the second, they prove less.
    intricacy: tuple[float, float] = (3.5, 7.0)
    # What they lose for each factor of e below the second.
    caution_for_marks: float = 8.5
