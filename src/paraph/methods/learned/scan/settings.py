"""The constants of the scan matcher. A model's file holds its own; these serve new training."""

from typing import NamedTuple


class Settings(NamedTuple):
    # What lying apart costs a pair of points, in each round of pairing and warping.
    tightness: tuple[float, ...] = (0.7, 3.0, 12.0, 30.0)
    # A reference's share in the blend falls by e for each 1 / sharpness of distance.
    sharpness: float = 12.0
    reluctance_to_turn: float = 0.6
    # How far a signer's own metric is pulled back to the plain one.
    shrinkage: float = 0.4
    # Hardly any second signing comes closer than this, so a tracing that does earns no more.
    floors: tuple[float, ...] = (0.2, 0.25, 0.08, 1.0)
    # Skilled forgers seldom stray this far, but strangers do.
    foreign_distance: float = 1.0
