import shutil
import zipfile

import numpy as np
import pytest

import paraph
from paraph.evaluation import archive
from paraph.verification.guards import objection


def sources(corpus):
    return {
        w.name: [[s.source for s in kind] for kind in (w.genuine, w.forged)] for w in corpus.writers
    }


@pytest.mark.parametrize(
    ("name", "writers", "genuine", "forged", "forged_writers", "ignored"),
    [
        ("svc2004-task1", 40, 800, 800, 40, 0),
        ("svc2004-task2", 40, 800, 800, 40, 0),
        ("svc2004-sample", 5, 100, 100, 5, 1),
        ("sigcomp2009-online", 79, 932, 620, 19, 0),
        ("sigwicomp2013-japanese", 11, 462, 396, 11, 0),
    ],
)
def test_every_real_file_loads(
    real_corpus, name, writers, genuine, forged, forged_writers, ignored
):
    corpus = real_corpus(name)
    assert (corpus.name, len(corpus.writers), corpus.unreadable) == (name, writers, ())
    assert len(corpus.ignored) == ignored
    assert sum(len(writer.genuine) for writer in corpus.writers) == genuine
    assert sum(len(writer.forged) for writer in corpus.writers) == forged
    assert sum(bool(writer.forged) for writer in corpus.writers) == forged_writers
    for signature in (each for w in corpus.writers for each in (*w.genuine, *w.forged)):
        assert objection(signature) is None
        assert np.hypot(signature.x, signature.y).min() > 0


def test_a_published_corpus_reads_the_same_unpacked(tmp_path, corpus_path, real_corpus):
    shutil.unpack_archive(corpus_path("svc2004-sample"), tmp_path)
    found = sources(paraph.read_corpus(tmp_path))
    assert found == sources(real_corpus("svc2004-sample"))
    assert found["1"][0] == [f"sample/USER1_{number}.txt" for number in range(1, 21)]


def test_own_folders_in_natural_order(corpus_folder):
    (corpus_folder / "bo" / "genuine").rename(corpus_folder / "bo" / "Genuine")
    (corpus_folder / "ann" / "genuine" / ".DS_Store").touch()
    (corpus_folder / "notes.txt").touch()
    (corpus_folder / "ann" / "loop").symlink_to(corpus_folder)
    corpus = paraph.read_corpus(corpus_folder)
    assert (corpus.name, corpus.ignored, corpus.unreadable) == ("mine", ("notes.txt",), ())
    assert list(sources(corpus)) == ["ann", "bo", "cy"]
    assert sources(corpus)["bo"] == [
        [f"bo/Genuine/{number}.json" for number in range(1, 12)],
        [f"bo/forged/{number}.json" for number in range(1, 5)],
    ]


@pytest.fixture
def packed(corpus_folder):
    path = corpus_folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w") as zipped:
        for file in sorted(corpus_folder.rglob("*")):
            zipped.write(file, file.relative_to(corpus_folder.parent))
        zipped.writestr("__MACOSX/mine/ann/genuine/1.json", "")
    return path


def test_a_damaged_member_is_counted_and_the_rest_are_read(packed):
    packed.write_bytes(packed.read_bytes().replace(b"synthetic", b"SYNTHETIC", 1))
    corpus = paraph.read_corpus(packed)
    assert [writer.name for writer in corpus.writers] == ["ann", "bo", "cy"]
    assert [(each.name, each.cause) for each in corpus.unreadable] == [
        ("mine/ann/forged/1.json", "the zip is damaged here")
    ]


def test_a_zip_that_is_cut_short_or_too_large_is_refused(packed, monkeypatch):
    monkeypatch.setattr(archive, "MAX_CORPUS_BYTES", 1000)
    with pytest.raises(paraph.CorpusError, match=r"mine\.zip: unpacks to more"):
        paraph.read_corpus(packed)
    packed.write_bytes(packed.read_bytes()[:5000])
    with pytest.raises(paraph.CorpusError, match=r"mine\.zip: neither a folder nor a complete zip"):
        paraph.read_corpus(packed)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "no such file"),
        (["a.txt"], "no signatures in a known layout"),
        (["Task1/U1S1.TXT", "Task2/U1S1.TXT"], "holds both"),
        (["U1S1.TXT", "ann/genuine/1.json"], "more than one corpus"),
        (["ann/genuine/1.json"], "no file can be read.*empty"),
    ],
)
def test_unusable_corpora_are_refused(tmp_path, files, message):
    for file in files:
        (tmp_path / "corpus" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpus" / file).touch()
    with pytest.raises(paraph.ParaphError, match=f"corpus: .*{message}"):
        paraph.read_corpus(tmp_path / "corpus")
