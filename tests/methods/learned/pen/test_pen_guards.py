from contextlib import suppress

import numpy as np
import pytest

import paraph
from paraph.ink.copies.originals import Originals, as_original
from paraph.simulation import edits
from paraph.simulation.accidents import simple_mark
from paraph.simulation.devices import as_in_browser, resampled

CORPORA = ["svc2004-task1", "svc2004-task2", "sigcomp2009-online", "sigwicomp2013-japanese"]


def noise(signature, share, seed):
    return np.random.default_rng(seed).normal(0, share * np.ptp(signature.x), len(signature))


DISGUISES = {
    "as it is": lambda s: {},
    "shifted and scaled": lambda s: {"x": s.x * 3 + 50, "y": s.y * 3 - 9, "t": s.t + 99},
    "turned": lambda s: {"x": s.y, "y": -s.x},
    "slowed": lambda s: {"t": s.t * 1.2},
    "retimed": lambda s: {"t": s.t + 0.1 * np.sin(3 * s.t)},
    "stripped": lambda s: {"t": None, "pressure": None, "device": None},
    "resampled": lambda s: vars(resampled(s, 133)),
    "lightly noised": lambda s: {"x": s.x + noise(s, 0.003, 0), "y": s.y + noise(s, 0.003, 1)},
    "noised": lambda s: {"x": s.x + noise(s, 0.02, 0), "y": s.y + noise(s, 0.02, 1)},
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_copy_is_neither_accepted_nor_enrolled(references, changed, disguise):
    copy = changed(references[2], **disguise(references[2]) | {"source": "again.json"})
    template = paraph.enroll(references, threshold=-99)
    verdict = template.verify(copy)
    assert (verdict.accepted, verdict.reason) == (False, "the signature is a copy of a reference")
    assert verdict.score == template.scores([copy])[0] == template.lowest_score
    with pytest.raises(paraph.EnrolmentError, match=r"again\.json: repeats reference 3"):
        paraph.enroll([*references, copy])


@pytest.mark.parametrize("place", [80, 170, 230])
def test_a_run_of_dots_does_not_hide_a_copy(references, place):
    original = references[2]
    points = np.insert(np.arange(len(original)), place, np.full(600, place))
    down = np.insert(original.pen_down, place, np.arange(600) % 2 == 1)
    dotted = paraph.Trajectory(original.x[points], original.y[points], pen_down=down)
    assert paraph.enroll(references).verify(dotted).code == "copy"


def mistaken_for_copies(signings):
    originals = list(map(as_original, signings))
    return [Originals(originals).copied_by(each, n).any() for n, each in enumerate(originals)]


@pytest.mark.parametrize("name", CORPORA)
def test_no_real_repeat_is_taken_for_a_copy(real_corpus, name):
    assert not any(any(mistaken_for_copies(w.genuine[:20])) for w in real_corpus(name).writers)


def test_a_repeat_in_a_browser_is_seldom_taken_for_a_copy(real_corpus):
    random, flags = np.random.default_rng(0), []
    for rate in (30, 60):
        for writer in real_corpus("svc2004-task2").writers:
            flags += mistaken_for_copies([as_in_browser(s, random, rate) for s in writer.genuine])
    assert np.mean(flags) <= 1 / 2000


@pytest.mark.parametrize("edit", [*edits.EDITS, edits.combined, edits.unevenly_retimed])
def test_an_edited_reference_is_rejected(real_corpus, edit):
    random, outcomes = np.random.default_rng(0), []
    for writer in real_corpus("svc2004-task2").writers:
        edited = [edit(each, random) for each in writer.genuine[:5]]
        outcomes += [v.outcome for v in paraph.enroll(writer.genuine[:5]).verdicts(edited)]
    assert outcomes.count("rejected") >= (0.95 if edit is edits.combined else 0.99) * len(outcomes)


@pytest.mark.parametrize(("mix", "share"), [(edits.spliced, 0.9), (edits.averaged, 0.4)])
def test_mixes_of_two_references_are_caught(real_corpus, mix, share):
    writers = real_corpus("svc2004-task2").writers
    codes = [paraph.enroll(w.genuine[:5]).verify(mix(*w.genuine[1:3])).code for w in writers]
    assert codes.count("copy") >= share * len(codes)


@pytest.mark.parametrize("name", ["circle", "tick", "letter L", "cross"])
def test_a_simple_mark_is_not_enrolled(name):
    with pytest.raises(paraph.EnrolmentError, match=r"too simple.*anyone could"):
        paraph.enroll([simple_mark(name, 0, number) for number in range(3)])


def test_a_slightly_less_simple_mark_lets_few_others_pass():
    templates = [paraph.enroll([simple_mark("zigzag", p, n) for n in range(5)]) for p in range(10)]
    others = [simple_mark("zigzag", person, 0) for person in range(10, 30)]
    assert np.mean([[v.accepted for v in each.verdicts(others)] for each in templates]) < 0.02


def test_a_forgery_among_the_references_is_pointed_out_and_speaks_for_nobody(real_corpus):
    named, passed = [], []
    for writer in real_corpus("svc2004-task2").writers:
        planted, *tried = writer.forged[:4]
        with suppress(paraph.EnrolmentError):
            template = paraph.enroll([*writer.genuine[:5], planted])
            named.append(planted in template.doubtful)
            passed += [each.accepted for each in template.verdicts(tried)]
    assert np.mean(named) > 0.8 > 0.1 > np.mean(passed)


@pytest.mark.parametrize("count", [1, 5])
def test_a_stranger_who_is_not_refused_still_does_not_pass(real_corpus, count):
    writers, passed = real_corpus("svc2004-task1").writers, []
    for number, writer in enumerate(writers):
        for stranger in (writers[number - step].genuine for step in range(1, 6)):
            with suppress(paraph.EnrolmentError):
                template = paraph.enroll([*writer.genuine[:count], stranger[0]])
                passed.append(template.verify(stranger[1]).accepted)
    assert passed == [False] * len(passed) != []


@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_stranger_among_the_references_is_named(references, changed, place):
    mixed = list(references)
    mixed[place] = changed(paraph.SyntheticSigner(77).genuine(0), source="bo.json")
    with pytest.raises(paraph.EnrolmentError, match=r"bo\.json: .*another person's"):
        paraph.enroll(mixed)


def test_two_people_cannot_share_a_template(references):
    other = paraph.SyntheticSigner(77)
    with pytest.raises(paraph.EnrolmentError, match="reference 4: is so unlike the other"):
        paraph.enroll([*references[:3], other.genuine(0), other.genuine(1)])
    with pytest.raises(paraph.EnrolmentError, match="reference 2: is so unlike reference 1"):
        paraph.enroll([references[0], other.genuine(0)])


def test_real_enrolments_pass_and_real_strangers_do_not(real_corpus):
    def refused(references):
        try:
            paraph.enroll(references)
        except paraph.EnrolmentError:
            return True
        return False

    groups = [real_corpus(name).writers for name in CORPORA]
    own = [refused(w.genuine[n : n + 5]) for writers in groups for w in writers for n in (0, 5)]
    mixed = [
        refused([*writer.genuine[:4], writers[number - 1].genuine[0]])
        for writers in groups
        for number, writer in enumerate(writers)
    ]
    assert np.mean(own) <= 0.01
    assert np.mean(mixed) >= 0.9


def test_consistency_ranks_the_references_among_signers(real_corpus, references):
    writers = real_corpus("svc2004-task2").writers
    one_day = [paraph.enroll(writer.genuine[:5]).consistency for writer in writers]
    two_days = [paraph.enroll(writer.genuine[::4]).consistency for writer in writers]
    assert 0 <= min(one_day) < 0.2 < 0.8 < max(one_day) <= 1
    assert np.mean(one_day) > np.mean(two_days) + 0.1
    assert paraph.enroll(references[:1]).consistency is None
