"""The writers of a corpus who can take part in an experiment."""

from paraph.errors import CorpusError, ParaphError
from paraph.evaluation.corpus import Corpus, Failure, Writer
from paraph.signature import Trajectory, all_of
from paraph.verification.guards import require_substance


def usable_writers(corpus: Corpus, genuine: int, forged: int) -> tuple[list[Writer], list[Failure]]:
    """Those with at least so many signatures, none of them trivial; and all that is left out."""
    usable, left_out = [], []
    for writer in corpus.writers:
        try:
            if len(writer.genuine) < genuine or len(writer.forged) < forged:
                raise CorpusError(
                    f"has {len(writer.genuine)} genuine signatures and {len(writer.forged)} "
                    f"forgeries, and needs {genuine} and {forged}"
                )
            pens = all_of(Trajectory, [*writer.genuine, *writer.forged], "this experiment")
            require_substance(pens, "signature")
            usable.append(writer)
        except ParaphError as error:
            left_out.append(Failure(f"writer {writer.name}", str(error)))
    if not usable:
        why = "".join(f"; {each.name}: {each.cause}" for each in left_out[:1])
        raise CorpusError(f"no writer can take part{why}", source=corpus.name)
    return usable, [*corpus.unreadable, *left_out]
