"""Compares two methods on the same trials."""

from dataclasses import dataclass

from paraph.errors import ArgumentError
from paraph.evaluation.contest import Contest, with_interval
from paraph.evaluation.protocols import Kind
from paraph.evaluation.summary import Evaluation


@dataclass(frozen=True)
class Difference:
    """The `first` method's EERs less the `second`'s, in points, against forgeries of one `kind`.

    An interval holds the central 95% of a bootstrap that draws the same writers for both. If it
    does not hold 0, the methods differ by more than the choice of writers explains.
    """

    first: str
    second: str
    kind: Kind
    trials: int
    global_eer_points: float
    global_eer_interval: tuple[float, float] | None
    per_writer_eer_points: float
    per_writer_eer_interval: tuple[float, float] | None


def difference(first: Evaluation, second: Evaluation) -> Difference:
    """Compare two evaluations of one corpus, protocol and seed, on the trials that both have.

    Parameters
    ----------
    first, second
        What `evaluate` gave for each method.

    Returns
    -------
    Difference
        Against skilled forgeries if there are any, and else against random ones.

    Raises
    ------
    ArgumentError
        If the two were not run on the same trials.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> ann = paraph.Writer("ann", [signer.genuine(n) for n in range(7)], [signer.forgery(0)])
    >>> corpus = paraph.Corpus("synthetic", [ann])
    >>> results = [paraph.evaluate(corpus, method=name) for name in ("default", "dtw")]
    >>> paraph.difference(*results).global_eer_points
    0.0
    """
    kind: Kind = "skilled" if first.skilled else "random"
    shared = set.intersection(*({trial[:4] for trial in each.trials} for each in (first, second)))
    sides = [
        [t for t in each.trials if t[:4] in shared and t.kind in (kind, "genuine")]
        for each in (first, second)
    ]
    is_alike = (first.corpus, first.protocol, first.seed) == (
        second.corpus,
        second.protocol,
        second.seed,
    )
    if not (is_alike and {trial.kind for trial in sides[0]} == {kind, "genuine"}):
        raise ArgumentError("the two evaluations must be of the same corpus, protocol and seed")
    ours, theirs = (Contest(side, kind).resampled_eers(first.seed) for side in sides)
    overall, own = map(with_interval, (ours - theirs).T)
    return Difference(first.method, second.method, kind, len(sides[0]), *overall, *own)
