import numpy as np
import pytest

import paraph
from paraph.ink.fingerprints import Originals, fingerprint
from paraph.simulation.devices import resampled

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


@pytest.mark.parametrize("name", CORPORA)
def test_no_real_repeat_is_taken_for_a_copy(real_corpus, name):
    for writer in real_corpus(name).writers:
        originals = Originals(map(fingerprint, writer.genuine))
        assert [originals.copied_by(each).sum() for each in writer.genuine] == [1] * len(
            writer.genuine
        )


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
