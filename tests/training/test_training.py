import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import paraph
from paraph.methods.learned.pen.descriptor import INPUTS
from paraph.methods.learned.pen.terms import CASES, TERMS, terms_of
from paraph.training.calibration import regress_terms
from paraph.training.descriptor import FORGED, GENUINE, loss_and_gradient, untrained
from paraph.training.episodes import Trials
from paraph.training.scan_calibration import with_plainness
from paraph.training.tables import tables_to_fill


def test_the_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    descriptor = untrained(random)
    lengths = random.integers(3, 7, 2 * (GENUINE + FORGED))
    batch = [random.normal(size=(length, INPUTS)).astype(np.float32) for length in lengths]
    for layer, gradient in zip(descriptor, loss_and_gradient(descriptor, batch)[1], strict=True):
        step, losses = 3e-3 * gradient / np.linalg.norm(gradient), []
        for sign in (1, -2):
            layer += sign * step
            losses.append(loss_and_gradient(descriptor, batch)[0])
        layer += step
        assert np.subtract(*losses) / 2 == pytest.approx((step * gradient).sum(), rel=0.05)


def test_the_regression_equals_scikit_learns_and_ignores_absent_channels():
    random = np.random.default_rng(0)
    genuine = np.arange(900) < 300
    evidence = random.normal(size=(900, len(TERMS))) - 0.7 * genuine[:, None]
    terms = terms_of(CASES[0]) & [name != "foreign layout" for name in TERMS]
    trials = Trials(
        evidence, genuine, np.ones(900), np.zeros(900, int), np.ones(900, int), *np.zeros((3, 900))
    )
    peer = LogisticRegression(C=1e9, class_weight="balanced", tol=1e-9).fit(
        evidence[:, terms], genuine
    )
    for allowed in (terms, terms | ~terms_of(CASES[0])):
        found = regress_terms(trials, allowed, ridge=0) * np.log(10)
        np.testing.assert_allclose(found[:-1][terms], peer.coef_[0], atol=1e-3)
        assert not found[:-1][~terms_of(CASES[0])].any()


def test_training_is_seeded(corpus_folder):
    first, again, other = (paraph.train([corpus_folder], seed=s, steps=3) for s in (1, 1, 2))
    np.testing.assert_array_equal(first.calibration.weights, again.calibration.weights)
    assert (first.matcher.descriptors.timed.first != other.matcher.descriptors.timed.first).any()
    assert first.fitted_on == ("mine",)
    signer = paraph.SyntheticSigner(8)  # with more references than any training writer had
    template = paraph.enroll(map(signer.genuine, range(20)), method=first)
    assert np.sign(template.scores([signer.genuine(30), signer.forgery(0)])).tolist() == [1, -1]


def test_a_short_training_on_other_corpora_beats_plain_dtw(real_corpus):
    some = paraph.Corpus("half of task 1", real_corpus("svc2004-task1").writers[::2])
    model = paraph.train([some, real_corpus("svc2004-sample")], steps=200)
    learned, plain = (
        paraph.evaluate(real_corpus("svc2004-task2"), method=m) for m in (model, "dtw")
    )
    assert not learned.fitted_on_corpus
    assert learned.skilled.global_eer_percent < 0.75 * plain.skilled.global_eer_percent
    assert learned.skilled.cllr < 0.4
    assert learned.random.false_accept_percent <= 0.1


def test_poor_forgers_in_a_small_corpus_do_not_loosen_the_safeguards(corpus_folder, references):
    shipped = paraph.PenModel.shipped()
    model = paraph.train([corpus_folder], start=shipped)  # twelve forgeries, all far off
    before, after = (
        paraph.enroll(references, method=m, false_accept_rate=0.01) for m in (shipped, model)
    )
    assert after.threshold >= before.threshold
    assert model.calibration.handicaps[-1, :-1].min() >= 0.3


def test_recalibrating_keeps_what_the_corpus_cannot_teach(real_corpus):
    shipped = paraph.PenModel.shipped()
    writers = real_corpus("svc2004-task1").writers[:4]  # these have no pressure
    model = paraph.train([paraph.Corpus("ours", writers)], start=shipped)
    same = (model.calibration.weights == shipped.calibration.weights).all(axis=(1, 2))
    assert same.tolist() == [case.pressure or case.tilt for case in CASES]
    assert set(model.fitted_on) == {"ours", *shipped.fitted_on}


def test_says_what_it_needs(real_corpus):
    unforged = [paraph.Writer(w.name, w.genuine) for w in real_corpus("svc2004-sample").writers]
    with pytest.raises(paraph.CorpusError, match="a skilled forgery each, and found 0"):
        paraph.train([paraph.Corpus("unforged", unforged)])


@pytest.mark.parametrize("slope", [0.0, 1.5])
def test_the_caution_for_plain_signatures_is_what_forgers_gain_on_them(slope):
    random, count = np.random.default_rng(0), 20_000
    plainness = random.uniform(0, 1, count)
    scores = random.normal(-1, 0.3, count) + slope * np.maximum(plainness - 0.25, 0)
    calibration, ones = tables_to_fill(1, 1, count, None), np.ones(count, int)
    calibration.weights[..., 0] = 1
    forged = Trials(scores[:, None], ones < 0, ones * 1.0, ones * 0, ones, 0, 0, plainness)
    fitted = with_plainness(calibration, forged)
    assert (fitted.caution_for_plain, fitted.plain_from) == pytest.approx((slope, 0.25), abs=0.1)
