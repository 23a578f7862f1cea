"""The constants of the scan matcher. A model's file holds its own; these serve new training."""

from typing import NamedTuple


class Settings(NamedTuple):
    # What lying apart costs a pair of points, in each round of pairing and warping.
    tightness: tuple[float, ...] = (0.7, 3.0, 12.0, 30.0)
    # A reference's share in the blend falls by e for each 1 / sharpness of distance.
    sharpness: float = 12.0
    reluctance_to_turn: float = 0.6
    # How far a signer's own metric is pulled back to the plain one. One sitting's says little
    # of other days, so it is nearly all the way.
    shrinkage: float = 20.0
    # Hardly any second signing comes closer than this, so a tracing that does earns no more.
    floors: tuple[float, ...] = (0.18, 0.22, 0.08, 1.0)
    # Skilled forgers seldom stray this far, but strangers do.
    foreign_distance: float = 1.1
    # Ink weight counts only if the references' darkness is this near, as a mean logarithm. Another
    # instrument leaves another pattern of heavy and light, in the same hand.
    same_instrument: float = 0.12
    # A query may differ this much more than the references do from each other, as a logarithm.
    # Further out, a later day and a good forger look alike, so a match loses this for each unit.
    usual_drift: float = 0.15
    caution_for_drift: float = 4.0
    # Writing of a smaller radius than this, in pixels, has lost detail to the scanner. For each
    # factor of e below it, a match loses the first of these, and a mismatch the second.
    fine_radius: float = 125.0
    caution_for_coarse: float = 0.7
    leniency_for_coarse: float = 2.0
