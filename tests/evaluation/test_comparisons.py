import pytest

import paraph


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for writer in range(4):
        signer = paraph.SyntheticSigner(writer)
        for kind, sign, count in (("genuine", signer.genuine, 8), ("forged", signer.forgery, 3)):
            (folder / f"w{writer}" / kind).mkdir(parents=True)
            for n in range(count):
                paraph.write(sign(n), folder / f"w{writer}/{kind}/{n}.json")
    return folder


def listed(file, labels=("genuine", "skilled"), separator=" "):
    rows = [
        [*(f"w{w}/genuine/{n}.json" for n in range(5)), f"w{w}/{query}.json", label]
        for w in range(4)
        for queries, label in zip(([5, 6, 7], [0, 1, 2]), labels, strict=True)
        for query in (f"{'genuine' if n > 2 else 'forged'}/{n}" for n in queries)
    ]
    file.write_text("A protocol\n\n" + "\n".join(map(separator.join, rows)))
    return file


def test_a_list_scores_as_the_protocol_that_it_spells_out(folder, tmp_path):
    expected = paraph.evaluate(paraph.read_corpus(folder), workers=1)
    file = listed(tmp_path / "list.csv", ("0", "1"), ";")
    found = paraph.evaluate_comparisons(folder, file, genuine_label="0", workers=1)
    assert sorted(t.score for t in found.trials) == pytest.approx(
        sorted(t.score for t in expected.trials if t.kind != "random")
    )
    assert found.writers == 4
    with pytest.raises(paraph.FileError, match=r"line 3.*`genuine_label`"):
        paraph.evaluate_comparisons(folder, file)


def test_a_missing_file_is_named_and_the_rest_are_compared(folder, tmp_path):
    file = listed(tmp_path / "list.txt")
    file.write_text(file.read_text().replace("w1/forged/2", "w1/forged/9"))
    found = paraph.evaluate_comparisons(folder, file, workers=1)
    assert [(each.name, each.cause) for each in found.unreadable] == [
        ("w1/forged/9.json", "no such file")
    ]
    assert len(found.trials) == 23


def test_the_difference_of_two_methods_is_that_of_their_rates(folder):
    corpus = paraph.read_corpus(folder)
    ours, plain = (paraph.evaluate(corpus, method=m, workers=1) for m in ("default", "dtw"))
    found = paraph.difference(ours, plain)
    gap = ours.skilled.global_eer_percent - plain.skilled.global_eer_percent
    assert found.global_eer_points == pytest.approx(gap)
    assert found.global_eer_interval[0] <= gap <= found.global_eer_interval[1]
    assert paraph.difference(plain, plain).global_eer_interval == (0, 0)
    with pytest.raises(paraph.ArgumentError, match="same corpus"):
        paraph.difference(ours, paraph.evaluate(corpus, protocol="first-1", workers=1))
