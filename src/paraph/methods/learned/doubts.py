"""Finds the references that fit the rest so badly that they may be a forger's or a stranger's."""

from statistics import median

from paraph.ink.devices import Numbers
from paraph.methods.learned.calibration import Calibration
from paraph.methods.learned.matcher import References

# A reference was vouched for, so it is doubted only where the rest speak this much against it.
_DOUBT = -0.5
# Scoring one against the rest is slow, so only those are scored that lie this much further off.
_STANDS_OUT, _MOST_DOUBTED = 0.1, 3
# Nor is one scored whose rough score reaches this. Doubtful ones stay under 0 on the corpora.
_CLEARLY_OWN = 0.5


def doubtful(references: References, calibration: Calibration, group: Numbers) -> list[int]:
    """They are always fewer than the rest. Of just two, the first is trusted."""
    doubted, kept = list[int](), group
    while len(doubted) < min(max((len(group) - 1) // 2, len(group) == 2), _MOST_DOUBTED):
        remoteness = references.remoteness(kept)
        worst = 1 if len(kept) == 2 else int(remoteness.argmax())
        if len(kept) > 2 and remoteness[worst] - median(remoteness.tolist()) < _STANDS_OUT:
            break
        rest = kept[:worst] + kept[worst + 1 :]
        rough = references.rough_evidence(worst, kept) if len(kept) > 2 else None
        if rough and calibration.scorer(rough.case, len(rest), rough).score(rough) > _CLEARLY_OWN:
            break
        evidence = references.own_evidence(kept[worst], rest)
        if calibration.scorer(evidence.case, len(rest), evidence).score(evidence) >= _DOUBT:
            break
        doubted, kept = [*doubted, kept[worst]], rest
    return doubted
