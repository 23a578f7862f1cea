import io
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageFilter

import paraph
from paraph.ink.rendering import on_paper
from paraph.limits import MAX_PAGES
from paraph.scans import finding
from paraph.scans.detection import detect, overlaps
from paraph.verification.documents import pooled

OTHER = paraph.SyntheticSigner(9)


def image_of(scan):
    return next(scan.pages()).image


def document(pages, kind="PDF"):
    first, *rest = (image_of(page).copy() for page in pages)
    first.save(stream := io.BytesIO(), kind, save_all=True, append_images=rest, dpi=(200, 200))
    return stream.getvalue()


def card(scans):
    width = max(scan.pixels.shape[1] for scan in scans)
    rows = [
        np.pad(s.pixels, ((50, 50), (60, 60 + width - s.pixels.shape[1])), "maximum") for s in scans
    ]
    return paraph.Scan(np.vstack(rows), source="card.png")


@pytest.fixture(scope="module")
def contract(signer):
    return paraph.synthetic_page([OTHER.genuine(9), signer.genuine(5)])


def test_each_signature_is_boxed(contract):
    colours = np.asarray(image_of(contract)).astype(int)
    rows, columns = np.nonzero(colours[..., 2] - colours[..., 0] > 40)
    found = sorted(paraph.find(contract), key=lambda each: each.box)
    assert [(each.page, each.confidence > 0.45) for each in found] == [(1, True)] * 2
    for each, side in zip(found, (columns < 827, columns >= 827), strict=True):
        blue = [columns[side].min(), rows[side].min(), columns[side].max(), rows[side].max()]
        assert overlaps(np.array(each.box), np.array([blue]))[0] > 0.6


def test_two_signers_are_checked_on_one_contract(template, contract):
    theirs = paraph.enroll([on_paper(OTHER.genuine(number)) for number in range(5)])
    left, right = theirs.verify(contract), template.verify(contract)
    assert (left.accepted, right.accepted) == (True, True)
    assert left.box[2] < 827 < right.box[0]
    assert (
        not paraph.enroll([on_paper(paraph.SyntheticSigner(4).genuine(0))])
        .verify(contract)
        .accepted
    )


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_the_verdict_names_the_page_and_its_box_serves_as_a_crop(template, contract, kind):
    data = document([paraph.synthetic_page(), contract, paraph.synthetic_page()], kind)
    assert [each.page for each in paraph.find(data)] == [2, 2]
    verdict = template.verify(pickle.loads(pickle.dumps(paraph.read(data))))
    assert (verdict.accepted, verdict.page) == (True, 2)
    wider = np.add(verdict.box, [-60, -60, 60, 60]).tolist()
    cropped = template.verify(paraph.read(data, page=2, crop=wider))
    assert (cropped.accepted, cropped.page) == (True, 2)
    assert overlaps(np.array(cropped.box), np.array([verdict.box]))[0] > 0.6


def test_trying_several_signatures_is_paid_for(template, contract):
    alone = template.scores([each.signature for each in paraph.find(contract)])
    why = template.explain(contract)
    assert why.verdict.score == pytest.approx(np.log10(np.mean(10**alone)))
    assert why.contributions["other signatures"] == pytest.approx(-0.3, abs=0.01)
    assert why.start + sum(why.contributions.values()) == pytest.approx(why.verdict.score)


def test_signing_many_times_does_not_help_a_forger():
    """Scores that are true likelihood ratios: normal, with a mean of half their variance."""
    scores = np.random.default_rng(0).normal(-4.5, 3, (20_000, 4)) / np.log(10)
    once = np.mean(scores[:, 0] >= 0.3)
    assert (
        np.mean([pooled(row) >= 0.3 for row in scores]) < 1.5 * once < np.mean(scores.max(1) >= 0.3)
    )


def test_a_copy_on_a_page_is_rejected_and_speaks_for_nobody(template, signer):
    verdict = template.verify(paraph.synthetic_page([OTHER.genuine(0), signer.genuine(2)]))
    assert (verdict.outcome, verdict.code, verdict.box[0] > 827) == ("rejected", "copy", True)


def test_an_unsigned_document_has_no_signature(template):
    blank = paraph.synthetic_page()
    assert paraph.find(blank) == []
    for query in (blank, paraph.read(document([blank, blank]))):
        with pytest.raises(paraph.NoSignatureError):
            template.verify(query)
        with pytest.raises(paraph.EnrolmentError, match="no signature"):
            paraph.enroll([query])
    assert template.verdicts([blank])[0].code == "unsigned"


def test_a_faint_find_counts_only_if_it_matches(template, signer, monkeypatch):
    def doubting(image):
        return [each._replace(confidence=each.confidence / 5) for each in detect(image)]

    monkeypatch.setattr(finding, "detect", doubting)
    own, other = (paraph.synthetic_page([each.genuine(5)]) for each in (signer, OTHER))
    assert paraph.find(own) == []
    assert [each.code for each in template.verdicts([own, other])] == ["match", "unsigned"]


def test_a_guess_on_a_page_is_never_called_a_forgery(template, signer, monkeypatch):
    """The best find on an unsigned page may be a note, or a cheque's pattern."""

    def doubting(image):
        return [each._replace(confidence=0.3) for each in detect(image)[:1]]

    monkeypatch.setattr(finding, "detect", doubting)
    own, other = (paraph.synthetic_page([each.genuine(5)]) for each in (signer, OTHER))
    assert [each.is_guess for each in paraph.find(other)] == [True]
    verdicts = template.verdicts([own, other, on_paper(OTHER.genuine(5))])
    assert [(each.outcome, each.code) for each in verdicts] == [
        ("accepted", "match"),
        ("review", "maybe_unsigned"),
        ("rejected", "mismatch"),
    ]


def test_a_first_name_and_a_surname_are_one_signature(real_corpus):
    (writer,) = (each for each in real_corpus("cedar-writers-1-30").writers if each.name == "29")
    assert {len(paraph.find(each)) for each in writer.genuine} == {1}


def test_a_word_that_stands_far_apart_in_a_cut_out_is_kept(real_corpus):
    (writer,) = (each for each in real_corpus("bhsig260-bengali-21").writers if each.name == "7")
    assert paraph.enroll(writer.genuine[:5]).doubtful == []


def test_a_page_with_one_signature_is_a_reference(scans, references):
    assert (
        paraph.enroll([paraph.synthetic_page([each]) for each in references])
        .verify(scans[5])
        .accepted
    )


def test_a_card_of_three_is_never_enrolled_as_one(scans):
    with pytest.raises(
        paraph.EnrolmentError, match=r"card.png: holds 3 signatures.*`all_signatures`"
    ):
        paraph.enroll([card(scans[:3])])
    template = paraph.enroll([card(scans[:3])], all_signatures=True)
    assert [each.code for each in template.verdicts(scans[:3])] == ["copy"] * 3
    singly = paraph.enroll(scans[:3]).scores(scans[3:])
    assert template.scores(scans[3:]) == pytest.approx(singly, abs=0.3)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_picture_is_judged_upright(template, scans, contract, quarters):
    def turned(scan):
        return paraph.Scan(np.rot90(np.asarray(image_of(scan)), quarters))

    assert template.verify(turned(scans[5])).score == pytest.approx(
        template.verify(scans[5]).score, abs=0.3
    )
    assert template.verify(turned(contract)).accepted
    assert template.verify(turned(scans[0])).code == "copy"
    assert paraph.enroll([turned(scans[0]), *scans[1:5]]).verify(scans[5]).accepted


@pytest.mark.parametrize("blur", [2, 4, 6, 9, 14])
def test_a_blurred_picture_is_never_called_a_forgery(template, scans, blur):
    query = paraph.Scan(np.asarray(image_of(scans[5]).filter(ImageFilter.GaussianBlur(blur))))
    assert template.verdicts([query])[0].code in (
        "match",
        "inconclusive",
        "low_quality",
        "poor_image",
    )


def test_a_fax_is_made_square_and_its_boxes_stay_in_its_own_pixels(template, scans, signer):
    def faxed(scan):
        image = image_of(scan)
        image = image.resize((image.width, image.height // 2), Image.Resampling.BOX)
        image.point(lambda v: 255 * (v > 190), "1").save(
            stream := io.BytesIO(), "TIFF", dpi=(204, 98)
        )
        return paraph.read(stream.getvalue()), image.height

    query, rows = faxed(scans[5])
    assert query.pixels.shape[0] == pytest.approx(rows * 204 / 98, abs=1)
    verdict = template.verify(query)
    assert (verdict.accepted, 0.7 * rows < verdict.box[3] <= rows) == (True, True)
    assert template.verify(faxed(on_paper(signer.forgery(0), 300))[0]).outcome == "review"


def test_memory_does_not_grow_with_the_pages(contract):
    def peak(count):
        data = document([contract] + [paraph.synthetic_page()] * count)
        tracemalloc.start()
        try:
            assert len(paraph.find(data)) == 2
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(8) < 1.3 * peak(2)


def test_too_many_pages_are_refused_unless_one_is_chosen():
    data = document([paraph.Scan(np.full((40, 40), 255, np.uint8))] * (MAX_PAGES + 1), "TIFF")
    with pytest.raises(paraph.FileError, match=f"limit of {MAX_PAGES}"):
        paraph.read(data)
    assert paraph.find(data, page=MAX_PAGES + 1) == []


def test_pen_signatures_load_none_of_this():
    script = (
        "import paraph, sys; s = paraph.SyntheticSigner(1)\n"
        "with paraph.Store() as store:\n"
        "    store.enroll('pen only', [s.genuine(n) for n in range(3)])\n"
        "    store.verify('pen only', s.genuine(4)); store.delete('pen only')\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not {"onnxruntime", "pypdfium2", "PIL", "torch", "scipy.ndimage"} & set(loaded.split())
