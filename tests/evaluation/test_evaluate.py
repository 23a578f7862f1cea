from collections import defaultdict

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import log_loss
from sklearn.utils import compute_sample_weight

import paraph


def picked(trials, **wanted):
    return [t for t in trials if all(getattr(t, name) == value for name, value in wanted.items())]


def sides(trials, kind):
    return [[trial.score for trial in picked(trials, kind=side)] for side in ("genuine", kind)]


def test_first_n_tests_the_rest_against_the_first(corpus_folder):
    result = paraph.evaluate(corpus_folder, protocol="first-3")
    assert result.trial_counts == {"genuine": 24, "skilled": 12, "random": 6}
    trials = picked(result.trials, writer="bo")
    assert [t.signature for t in picked(trials, kind="genuine")] == [
        f"bo/genuine/{number}.json" for number in range(4, 12)
    ]
    strangers = [t.signature.rpartition("/")[0] for t in picked(trials, kind="random")]
    assert strangers == ["ann/genuine", "cy/genuine"]
    template = paraph.enroll(paraph.read(corpus_folder / f"bo/genuine/{n}.json") for n in (1, 2, 3))
    for trial in trials:
        verdict = template.verify(paraph.read(corpus_folder / trial.signature))
        assert (trial.score, trial.accepted) == (verdict.score, verdict.accepted)


def test_random_n_draws_ten_times_by_its_seed_and_never_tests_a_reference(corpus_folder):
    corpus = paraph.read_corpus(corpus_folder)
    first, again, other = (paraph.evaluate(corpus, protocol="random-1", seed=s) for s in (4, 4, 5))
    assert first == again
    assert first.trials != other.trials
    assert first.trial_counts == {"genuine": 300, "skilled": 120, "random": 60}
    own = picked(first.trials, kind="genuine")
    assert min(trial.score for trial in own) > -3  # a reference itself would be rejected as a copy
    tested = defaultdict(tuple)
    for trial in picked(first.trials, writer="ann", kind="genuine"):
        tested[trial.draw] += (trial.signature,)
    assert len(tested) == 10
    assert len(set(tested.values())) > 3


@pytest.fixture(
    scope="module", params=[("svc2004-sample", "random-2"), ("sigcomp2009-online", "first-2")]
)
def result(real_corpus, request):
    name, protocol = request.param
    return paraph.evaluate(real_corpus(name), protocol=protocol)


@pytest.mark.parametrize("kind", ["skilled", "random"])
def test_figures_equal_an_independent_count(result, peer_eer, kind):
    assert result.fitted_on_corpus
    draws = [picked(result.trials, draw=draw + 1) for draw in range(result.draws)]
    forged = {trial.writer for trial in picked(result.trials, kind=kind)}
    own = [peer_eer(*sides(picked(draw, writer=w), kind)) for draw in draws for w in forged]
    overall = [peer_eer(*sides(draw, kind)) for draw in draws]
    accepts = [t.score >= t.threshold for t in picked(result.trials, kind=kind)]
    rejects = [t.score < t.threshold for t in picked(result.trials, kind="genuine")]
    rates = getattr(result, kind)
    assert [
        rates.global_eer_percent,
        rates.per_writer_eer_percent,
        rates.false_accept_percent,
        rates.false_reject_percent,
    ] == pytest.approx([100 * np.mean(each) for each in (overall, own, accepts, rejects)], abs=1e-5)


def test_intervals_agree_with_scipys_bootstrap_over_writers(real_corpus, peer_eer):
    result = paraph.evaluate(real_corpus("svc2004-task2"))
    writers = [sides(picked(result.trials, writer=w.writer), "skilled") for w in result.by_writer]
    own = np.array([peer_eer(*writer) for writer in writers])
    assert [w.eer_percent for w in result.by_writer] == pytest.approx(own * 100, abs=1e-5)
    errors = [w.false_accept_percent + w.false_reject_percent for w in result.by_writer]
    assert errors == sorted(errors, reverse=True)

    def overall(drawn):
        return peer_eer(*(np.concatenate([writers[k][side] for k in drawn]) for side in (0, 1)))

    for statistic, interval in (
        (overall, result.skilled.global_eer_interval),
        (lambda drawn: own[drawn].mean(), result.skilled.per_writer_eer_interval),
    ):
        expected = bootstrap(
            [np.arange(40)], statistic, n_resamples=1500, method="percentile", rng=1
        )
        assert interval == pytest.approx(np.multiply(expected.confidence_interval, 100), abs=0.6)


def test_cllr_is_the_mean_cross_entropy_in_bits_and_only_for_likelihood_ratios(corpus_folder):
    result = paraph.evaluate(corpus_folder)
    genuine, forged = sides(result.trials, "skilled")
    truth = [1] * len(genuine) + [0] * len(forged)
    posterior = 1 / (1 + 10.0 ** -np.array(genuine + forged))
    expected = log_loss(truth, posterior, sample_weight=compute_sample_weight("balanced", truth))
    assert result.skilled.cllr == pytest.approx(expected / np.log(2))
    assert paraph.evaluate(corpus_folder, method="dtw").skilled.cllr is None


def test_nothing_is_dropped_silently(corpus_folder):
    dot = paraph.Trajectory([1], [1])
    (corpus_folder / "ann/forged/2.json").write_text("")
    paraph.write(dot, corpus_folder / "ann/genuine/9.json")
    paraph.write(dot, corpus_folder / "bo/genuine/2.json")
    for number in range(6, 12):
        (corpus_folder / f"cy/genuine/{number}.json").unlink()
    result = paraph.evaluate(corpus_folder)
    assert [(each.name, each.cause) for each in [*result.unreadable, *result.not_enrolled]] == [
        ("ann/forged/2.json", "line 1: the file is empty"),
        ("bo", "bo/genuine/2.json: a dot is too simple to be a signature"),
        ("cy", "has 5 genuine signatures, and needs 6 to leave one to test"),
    ]
    assert result.trial_counts == {"genuine": 6, "skilled": 3, "random": 2}
    assert result.skilled.false_reject_percent == pytest.approx(100 / 6)
    assert result.skilled.global_eer_interval is None


def test_a_method_may_train_on_other_writers_but_on_nothing_that_is_tested(corpus_folder):
    given = []

    class Spy:
        name = "spy"

        def enroll(self, references, *, forgeries, others):
            given.append({each.source for each in (*forgeries, *others)})
            return paraph.enroll(references, method="dtw")

    result = paraph.evaluate(corpus_folder, method=Spy())
    for writer, sources in zip(["ann", "bo", "cy"], given, strict=True):
        assert len(sources) == 2
        assert not any(source.startswith(writer) for source in sources)
        assert not sources & {trial.signature for trial in picked(result.trials, writer=writer)}
    assert paraph.evaluate(corpus_folder, method="kernel-fusion").random.false_accept_percent == 0


def test_a_corpus_without_forgeries_has_only_random_ones():
    signers = map(paraph.SyntheticSigner, range(3))
    writers = [paraph.Writer(str(s.seed), [s.genuine(n) for n in range(7)]) for s in signers]
    result = paraph.evaluate(paraph.Corpus("built in memory", writers))
    assert (result.skilled, result.random.global_eer_percent) == (None, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protocol": "last-5"}, "first-N, random-N"),
        ({"protocol": "first-0"}, "from 1 to"),
        ({"protocol": "first-11"}, "no writer can be enrolled"),
        ({"seed": -1}, "seed"),
    ],
)
def test_refuses_what_cannot_be_run(corpus_folder, options, message):
    with pytest.raises(paraph.ParaphError, match=message):
        paraph.evaluate(corpus_folder, **options)
