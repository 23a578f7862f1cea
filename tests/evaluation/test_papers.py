import numpy as np
import pytest

import paraph
from paraph.evaluation.papers import reproduce_hsmm, reproduce_kernel_fusion
from paraph.evaluation.papers.kernel_fusion import split


@pytest.mark.parametrize("first_five", [True, False])
def test_the_split_is_that_of_section_5(real_corpus, first_five):
    writers = real_corpus("svc2004-task2").writers
    training, tests = split(writers, np.random.default_rng(0), first_five=first_five)
    assert len(set(training.flat)) == 400
    assert (training // 20 == np.arange(80).repeat(5).reshape(40, 10)).all()
    assert (training % 20 < 5).all() == first_five
    for writer, (genuine, forged) in enumerate(tests):
        assert len({*genuine, *forged} - set(training.flat)) == 69
        assert (genuine // 20).tolist() == [2 * writer] * 15
        others = [2 * other for other in range(40) if other != writer]
        assert (forged // 20).tolist() == [2 * writer + 1] * 15 + others


def test_the_experiment_decides_as_the_method_does(real_corpus):
    corpus = real_corpus("svc2004-sample")
    result = reproduce_kernel_fusion(corpus, draws=1)
    signatures = np.empty(200, object)
    signatures[:] = [s for writer in corpus.writers for s in (*writer.genuine, *writer.forged)]
    training, tests = split(corpus.writers, np.random.default_rng([0, 0]), first_five=True)
    wrong = 0
    for writer, (genuine, forged) in enumerate(tests):
        template = paraph.enroll(
            signatures[training[writer, :5]],
            method="kernel-fusion",
            forgeries=signatures[training[writer, 5:]],
            others=signatures[np.delete(training, writer, axis=0).ravel()],
        )
        wrong += (template.scores(signatures[genuine]) < 0).sum()
        wrong += (template.scores(signatures[forged]) >= 0).sum()
    assert wrong > 0
    assert (result.training_signatures, result.decisions) == (50, 170)
    errors = result.error_percent
    assert errors["selective"] <= errors["fusion"] < 4 < errors["K3"]
    assert errors["K13"] < 8
    assert sum(result.kept_for_writers.values()) == pytest.approx(5, abs=1)
    assert result.first_five_error_percent["selective"] == pytest.approx(100 * wrong / 170)


@pytest.mark.slow
def test_kernel_fusion_on_the_papers_corpus(real_corpus):
    result = reproduce_kernel_fusion(real_corpus("svc2004-task2"), draws=1)
    assert (result.training_signatures, result.decisions) == (400, 2760)
    assert not result.fitted_on_corpus
    assert result.error_percent["selective"] < result.error_percent["fusion"] <= 1
    assert result.error_percent["K13"] < 8
    assert sum(result.kept_for_writers.values()) == pytest.approx(40, abs=1)


def test_hsmm_on_the_papers_corpus(real_corpus):
    result = reproduce_hsmm(real_corpus("svc2004-task2"), repeats=5)
    assert (len(result.features), len(result.weightings), result.fitted_on_corpus) == (5, 8, False)
    for row in result.features.values():
        assert row.training.mean < row.test.mean <= row.paper_test.mean + 3
    assert result.test_eer_percent["best_weighting"] <= 17
    assert result.test_eer_percent["improved"] <= 3


def test_rows_without_their_channels_and_writers_without_enough_are_left_out(real_corpus):
    first, second, third, *_ = real_corpus("svc2004-task1").writers
    corpus = paraph.Corpus("few", [first, second, paraph.Writer("short", third.genuine)])
    hsmm, fusion = reproduce_hsmm(corpus, repeats=1), reproduce_kernel_fusion(corpus, draws=1)
    assert list(hsmm.test_eer_percent) == ["velocity", "acceleration", "improved"]
    assert not fusion.fitted_on_corpus
    assert list(fusion.kept_for_writers) == ["K1", "K2", "K7", "K8", "K13"]
    assert [each.name for each in (*hsmm.left_out, *fusion.left_out)] == ["writer short"] * 2
    with pytest.raises(paraph.CorpusError, match="0 forgeries, and needs 5 and 1"):
        reproduce_hsmm(paraph.Corpus("none", corpus.writers[2:]))


def test_learned_rows_need_models_that_never_saw_the_corpus(real_corpus, tmp_path):
    models = tmp_path / "pen.npz", tmp_path / "scan.npz"
    paraph.PenModel.shipped().save(models[0])
    paraph.ScanModel.shipped().save(models[1])
    with pytest.raises(paraph.ArgumentError, match="fitted on svc2004-task2"):
        reproduce_kernel_fusion(real_corpus("svc2004-task2"), models=models)
    signers = map(paraph.SyntheticSigner, range(3))
    writers = [
        paraph.Writer(str(n), *([kind(k) for k in range(7)] for kind in (s.genuine, s.forgery)))
        for n, s in enumerate(signers)
    ]
    plain, own = (
        reproduce_kernel_fusion(paraph.Corpus("synthetic", writers), draws=1, **more).error_percent
        for more in ({}, {"models": models})
    )
    assert list(own) == [*plain, "pen", "scan", "learned"]
    assert {name: own[name] for name in plain} == plain
    assert own["learned"] < 10
