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
from held_out_scans import BENGALI, CEDAR, DPI, OFFLINE, SCANNED, corpus, left_out

import paraph
from paraph._support.caching import per_signature
from paraph._support.threads import thread_map
from paraph.evaluation.rates import equal_error_rate
from paraph.methods.kernel_fusion.ellipses import ellipse_tree, tree_distances
from paraph.scans.darkness import darkness
from paraph.scans.finding import handwriting_of
from paraph.simulation import scanners
from paraph.simulation.inks import reinked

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
    for name in SCANNED:
        for protocol in ("first-1", "first-3", "first-5", *["random-12"] * (name == CEDAR)):
            result = paraph.evaluate(
                corpus(name), method=left_out(name), protocol=protocol, workers=1
            )
            row(name, protocol, *rate_cells(result))

    # BHSig260 holds some files twice, and the second of each is rightly rejected as a copy.
    def distinct(scans):
        return list({scan.pixels.tobytes(): scan for scan in scans}.values())

    whole = corpus(BENGALI)
    writers = [
        replace(w, genuine=distinct(w.genuine), forged=distinct(w.forged)) for w in whole.writers
    ]
    result = paraph.evaluate(replace(whole, writers=writers), method=left_out(BENGALI), workers=1)
    row(f"{BENGALI}, each file once", "first-5", *rate_cells(result))


def other_inks() -> None:
    """Every reference and query is redrawn by a random instrument."""

    def redrawn(writer):
        random = np.random.default_rng([1, *writer.name.encode()])
        genuine, forged = (
            [reinked(handwriting_of(each) or each, random) for each in kind]
            for kind in (writer.genuine, writer.forged)
        )
        return replace(writer, genuine=genuine, forged=forged)

    rate_headings()
    for name in SCANNED:
        inked = replace(corpus(name), writers=thread_map(redrawn, corpus(name).writers))
        row(name, "first-5", *rate_cells(paraph.evaluate(inked, method=left_out(name), workers=1)))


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
    def enrol(writer):
        return paraph.enroll(writer.genuine[:5], method=left_out(CEDAR))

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

    def enrol(writer):
        stems = (PurePosixPath(scan.source).stem for scan in writer.genuine[:5])
        drawn = [pens[stem] for stem in stems if stem in pens]
        return paraph.enroll(drawn, method=left_out(OFFLINE), shape_only=True)

    headings("Pen references, scanned queries", "EER / FAR / FRR")
    row("first-5", first_five(corpus(OFFLINE).writers, enrol))


def strangers() -> None:
    """Another writer's signature is enrolled after four of the signer's, and signs again."""
    headings("Corpus", "Refused", "Refused or set aside", "The stranger then accepted")
    for name in SCANNED:
        writers, counts = corpus(name).writers, []
        for number, writer in enumerate(writers):
            planted, *again = writers[number - 1].genuine[:4]
            try:
                template = paraph.enroll([*writer.genuine[:4], planted], method=left_out(name))
            except paraph.EnrolmentError as error:
                counts.append([error.source == planted.source] * 2 + [False])
                continue
            is_doubted = planted.source in [each.source for each in template.doubtful]
            counts.append([False, is_doubted, any(v.accepted for v in template.verdicts(again))])
        row(name, *(f"{each} of {len(counts)}" for each in np.sum(counts, axis=0)))


def copies() -> None:
    random = np.random.default_rng(0)
    headings("Corpus", "Copies accepted", "Genuine taken for copies")
    for name, dpi in DPI.items():
        accepted, mistaken = [], []
        for number, writer in enumerate(corpus(name).writers):
            try:
                template = paraph.enroll(writer.genuine[:5], method=left_out(name))
            except paraph.EnrolmentError:
                continue
            original = writer.genuine[number % 5]
            changed = [change(original, random) for change in scanners.nuisances(dpi).values()]
            accepted += [verdict.accepted for verdict in template.verdicts(changed)]
            mistaken += [v.code == "copy" for v in template.verdicts(writer.genuine[5:])]
        row(name, *(f"{sum(each)} of {len(each)}" for each in (accepted, mistaken)))


if __name__ == "__main__":
    for part in (error_rates, other_inks, trees, both_kinds, strangers, copies, conditions):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
