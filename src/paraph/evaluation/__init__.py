"""Corpora, protocols and error rates."""

from paraph.evaluation.corpus import Corpus, Failure, Writer, read_corpus
from paraph.evaluation.running import evaluate
from paraph.evaluation.summary import Evaluation

__all__ = ["Corpus", "Evaluation", "Failure", "Writer", "evaluate", "read_corpus"]
