"""Other instruments, other forms, coarse pictures and few specimens."""

from dataclasses import replace

import numpy as np
import pytest

import paraph
from paraph._support.threads import thread_map
from paraph.evaluation.rates import equal_error_rate
from paraph.ink.rendering import on_paper
from paraph.scans.finding import handwriting_of
from paraph.signature.scan import Handwriting
from paraph.simulation import scanners
from paraph.simulation.inks import INSTRUMENTS, reinked
from paraph.verification.enrolment import build


def drawn(signature, instrument=None, size=600):
    ink = Handwriting(on_paper(signature, size).pixels)
    return reinked(ink, np.random.default_rng(len(signature)), instrument) if instrument else ink


@pytest.mark.parametrize("enrolled_with", INSTRUMENTS)
def test_the_instrument_decides_nothing(signer, references, enrolled_with):
    template = paraph.enroll([drawn(each, enrolled_with) for each in references])
    for instrument in INSTRUMENTS:
        genuine, forged = template.verdicts(
            drawn(each, instrument) for each in (signer.genuine(5), signer.forgery(0))
        )
        assert (genuine.accepted, forged.accepted) == (True, False), instrument


def test_ink_weight_counts_only_between_like_instruments(signer, references):
    template = paraph.enroll([drawn(each, "ballpoint") for each in references])
    like, unlike = (drawn(signer.genuine(5), each) for each in ("ballpoint", "pencil"))
    assert template.verify(like).channels == ("shape", "ink weight")
    assert template.verify(unlike).channels == ("shape",)
    assert "ink weight" not in template.explain(unlike).contributions


def test_few_forgeries_pass_where_writers_change_pens(real_corpus):
    """The shipped model has seen SSBI, so this guards its calibration and measures nothing."""
    writers = [each for each in real_corpus("ssbi").writers if each.forged]

    def scores(writer):
        random = np.random.default_rng(int(writer.name))
        kinds = [list(map(handwriting_of, each)) for each in (writer.genuine, writer.forged)]
        found = []
        for genuine, forged in (kinds, [[reinked(s, random) for s in kind] for kind in kinds]):
            template = paraph.enroll(genuine[:5])
            found += [template.scores(genuine[5:]), template.scores(forged)]
        return found

    own, forged, *redrawn = map(np.concatenate, zip(*thread_map(scores, writers), strict=True))
    assert np.mean(forged >= 0.3) <= 0.05
    assert np.mean(redrawn[1] >= 0.3) <= 0.05
    assert equal_error_rate(*redrawn) < equal_error_rate(own, forged) + 0.05 < 0.25


def test_a_coarse_picture_speaks_less_against_the_signer(signer, references):
    shipped = paraph.ScanModel.shipped()
    settings = shipped.matcher.settings._replace(fine_radius=1)
    strict = replace(shipped, matcher=replace(shipped.matcher, settings=settings))
    specimens, forged = list(map(drawn, references)), drawn(paraph.SyntheticSigner(9).genuine(0))
    queries = [forged, Handwriting(scanners.resized(forged, 0.4).pixels)]
    lenient, plain = (paraph.enroll(specimens, method=m).scores(queries) for m in (shipped, strict))
    assert lenient[0] == plain[0]
    assert plain[1] < lenient[1] < 0


def test_a_form_that_one_specimen_shows_goes_to_review(signer, references):
    other_form, stranger = map(paraph.SyntheticSigner, (8, 9))
    specimens = list(map(drawn, [*references[:4], other_form.genuine(0)]))
    template = build(paraph.ScanModel.shipped(), specimens, paraph.Policy())
    verdicts = template.verdicts(drawn(each.genuine(5)) for each in (signer, other_form, stranger))
    assert template.doubtful == specimens[-1:]
    assert [(each.outcome, each.code) for each in verdicts] == [
        ("accepted", "match"),
        ("review", "other_form"),
        ("rejected", "mismatch"),
    ]


def test_an_initial_proves_less_than_the_whole_name(signer):
    def start_of(signature, share):
        part = slice(round(share * len(signature)))
        x, y, down = signature.x[part], signature.y[part], signature.pen_down[part]
        return drawn(paraph.Trajectory(x, y, pen_down=down))

    shipped, lost = paraph.ScanModel.shipped(), []
    bold = replace(shipped, calibration=shipped.calibration._replace(caution_for_plain=0.0))
    signed = [signer.genuine(0), signer.genuine(1), paraph.SyntheticSigner(9).genuine(0)]
    for share in (0.3, 1):
        specimen, *queries = (start_of(each, share) for each in signed)
        cautious, usual = (
            paraph.enroll([specimen], method=each).scores(queries) for each in (shipped, bold)
        )
        assert cautious[0] > 0 > cautious[1] == usual[1]
        lost.append(usual[0] - cautious[0])
    assert lost[0] > lost[1] + 0.2
