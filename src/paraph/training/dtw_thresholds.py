"""Fits the thresholds of the method `dtw`, and prints them as `methods/plain_dtw.json`.

Run as `python -m paraph.training.dtw_thresholds CORPUS...`.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict

from paraph.evaluation import Corpus, read_corpus
from paraph.evaluation.rates import error_curve
from paraph.methods.plain_dtw import PlainDtw
from paraph.methods.registry import enroll

# SigComp2009 has twelve genuine signatures a writer, so more would leave too few to test.
_MOST_REFERENCES = 8


def fit(corpora: Sequence[Corpus]) -> PlainDtw:
    """Where false rejects equal accepted skilled forgeries, for each number of references.

    Writers enrol with their first signatures, as users do, so that drift between days counts.
    """
    unfitted = PlainDtw(thresholds=(0.0,))
    writers = [writer for corpus in corpora for writer in corpus.writers]
    thresholds = []
    for count in range(1, _MOST_REFERENCES + 1):
        genuine: list[float] = []
        forged: list[float] = []
        for writer in writers:
            if len(writer.genuine) > count:
                template = enroll(writer.genuine[:count], method=unfitted)
                genuine.extend(template.scores(writer.genuine[count:]))
                forged.extend(template.scores(writer.forged))
        thresholds.append(round(error_curve(genuine, forged).equal_error_threshold, 3))
    return PlainDtw(tuple(thresholds), tuple(sorted(corpus.name for corpus in corpora)))


if __name__ == "__main__":
    print(json.dumps(asdict(fit([read_corpus(path) for path in sys.argv[1:]])), indent=2))
