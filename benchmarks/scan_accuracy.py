"""The error rates for scans, on writers that the weights have not seen, as Markdown.

Name parts as arguments to run only those.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import numpy as np
from accuracy import headings, rate_cells, rate_headings, row
from held_out import SIGCOMP
from held_out_scans import CEDAR, DPI, OFFLINE, HeldOut, corpus

import paraph
from paraph._support.caching import per_signature
from paraph._support.threads import thread_map
from paraph.evaluation.rates import equal_error_rate
from paraph.methods.kernel_fusion.ellipses import ellipse_tree, tree_distances
from paraph.scans.darkness import darkness
from paraph.simulation import scanners
from paraph.training.pages.split import is_kept_writer

# Lifting is slow, so nuisances are tried on every so many queries.
_EVERY = 4

tree_of = per_signature(lambda scan: ellipse_tree(darkness(scan.pixels).clip(0)))


class Trees(paraph.Template):
    """The tree of ellipses alone: the nearest plus the mean distance, as in plain DTW."""

    name, threshold = "tree of ellipses", 0.0

    def __init__(self, references=()):
        self._trees = list(map(tree_of, references))

    def enroll(self, references, **_):
        return Trees(references)

    def match(self, signatures):
        costs = tree_distances(list(map(tree_of, signatures)), self._trees)
        spread = tree_distances(self._trees, self._trees).mean() ** 0.5
        return -(costs.min(axis=1) + costs.mean(axis=1)) / spread


def error_rates() -> None:
    rate_headings()
    runs = [(CEDAR, "first-1"), (CEDAR, "first-3"), (CEDAR, "first-5"), (CEDAR, "random-12")]
    runs += [(OFFLINE, protocol) for protocol in ("first-1", "first-3", "first-5")]
    for whole in (False, True):
        method = HeldOut(whole_corpus=whole)
        for name, protocol in runs:
            if not whole or protocol not in ("first-1", "first-3"):
                result = paraph.evaluate(corpus(name), method=method, protocol=protocol, workers=1)
                row(name + ", left out" * whole, protocol, *rate_cells(result))
    for name in ("ssbi", "bhsig260-bengali-21"):
        writers = [w for w in corpus(name).writers if is_kept_writer(corpus(name).name, w)]
        result = paraph.evaluate(paraph.Corpus(name, writers), workers=1)
        row(f"{name}, left out", "first-5", *rate_cells(result))


def trees() -> None:
    headings("Tree of ellipses alone", "Global EER", "Per-writer EER")
    for name, protocol in ((CEDAR, "first-5"), (CEDAR, "random-12"), (OFFLINE, "first-5")):
        rates = paraph.evaluate(corpus(name), method=Trees(), protocol=protocol).skilled
        eers = (rates.global_eer_percent, rates.per_writer_eer_percent)
        row(f"{name}, {protocol}", *(f"{eer:.1f}" for eer in eers))


def first_five(writers, enrol, change=lambda scan, random: scan, every=1) -> str:
    """Global EER, FAR and FRR, over the writers who have forgeries and can be enrolled."""

    def scores(number):
        writer, random = writers[number], np.random.default_rng(number)
        try:
            template = enrol(writer)
        except paraph.EnrolmentError:
            return [], []
        kinds = (writer.genuine[5::every], writer.forged[::every])
        return [template.scores(change(s, random) for s in k) - template.threshold for k in kinds]

    forged = [number for number, writer in enumerate(writers) if writer.forged]
    own, foreign = map(np.concatenate, zip(*thread_map(scores, forged), strict=True))
    rates = equal_error_rate(own, foreign), (foreign >= 0).mean(), (own < 0).mean()
    return " / ".join(f"{100 * rate:.1f}" for rate in rates)


def conditions() -> None:
    method = HeldOut(whole_corpus=False)

    def enrol(writer):
        return paraph.enroll(writer.genuine[:5], method=method)

    def swapped(writer):
        genuine = [scanners.on_ground(scan, (255,) * 3) for scan in writer.genuine]
        forged = [scanners.on_ground(scan, (225,) * 3) for scan in writer.forged]
        return replace(writer, genuine=genuine, forged=forged)

    writers, run = corpus(CEDAR).writers, partial(first_five, enrol=enrol, every=_EVERY)
    headings("Under first-5", "EER / FAR / FRR")
    row("As scanned", run(writers))
    row("Genuine on white, forgeries on grey", run(list(map(swapped, writers))))
    for label, change in scanners.nuisances(DPI[CEDAR]).items():
        row(f"Queries: {label}", run(writers, change=change))


def both_kinds() -> None:
    """No query is the same act of signing as a reference."""
    pens = {PurePosixPath(each.source).stem: each for each in corpus(SIGCOMP).signatures()}
    headings("Pen references, scanned queries, first-5", "EER / FAR / FRR")
    for whole in (False, True):
        method = HeldOut(whole_corpus=whole)

        def enrol(writer, method=method):
            stems = (PurePosixPath(scan.source).stem for scan in writer.genuine[:5])
            model = method.model_for(writer.genuine[0])
            return paraph.enroll(
                [pens[s] for s in stems if s in pens], method=model, shape_only=True
            )

        label = "Corpus left out" if whole else "Writer-disjoint"
        row(label, first_five(corpus(OFFLINE).writers, enrol))


def guards() -> None:
    method, random = HeldOut(whole_corpus=False), np.random.default_rng(0)
    headings("Corpus", "Strangers refused", "Copies accepted", "Genuine taken for copies")
    for name, dpi in DPI.items():
        writers, refused, accepted, mistaken = corpus(name).writers, [], [], []
        for number, writer in enumerate(writers):
            stranger = writers[number - 1].genuine[0]
            try:
                template = paraph.enroll(writer.genuine[:5], method=method)
            except paraph.EnrolmentError:
                continue
            try:
                paraph.enroll([*writer.genuine[:4], stranger], method=method)
                refused.append(False)
            except paraph.EnrolmentError as error:
                refused.append(error.source == stranger.source)
            if writer.forged:
                original = writer.genuine[number % 5]
                copies = [change(original, random) for change in scanners.nuisances(dpi).values()]
                accepted += [verdict.accepted for verdict in template.verdicts(copies)]
            mistaken += [v.code == "copy" for v in template.verdicts(writer.genuine[5:])]
        row(name, *(f"{sum(each)} of {len(each)}" for each in (refused, accepted, mistaken)))


if __name__ == "__main__":
    for part in (error_rates, trees, both_kinds, guards, conditions):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
