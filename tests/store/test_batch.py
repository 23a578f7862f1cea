from dataclasses import replace
from itertools import islice

import pytest

import paraph


@pytest.fixture
def manifest(tmp_path, signer):
    for number in range(3):
        paraph.write(signer.genuine(5 + number), tmp_path / f"{number}.json")
    paraph.write(signer.forgery(0), tmp_path / "3.json")
    (tmp_path / "manifest.csv").write_text(
        "signer,file\n" + "".join(f"ann,{n % 4}.json\n" for n in range(230))
    )
    return tmp_path / "manifest.csv"


def test_a_batch_resumes_without_judging_or_logging_twice(store, manifest, references):
    begun = list(islice(paraph.verify_batch(store, manifest, workers=1), 120))
    assert 120 <= len(store.log("ann", limit=999)) < 230
    results = list(paraph.verify_batch(store, manifest))
    assert (results[:120], len(store.log("ann", limit=999))) == (begun, 230)
    template = paraph.enroll(references)
    assert [r.verdict for r in results[-4:]] == [
        replace(verdict, seen_before=verdict.accepted)
        for verdict in template.verdicts(
            paraph.read(manifest.parent / r.file) for r in results[-4:]
        )
    ]
    assert [r.verdict.seen_before for r in results[:5]] == [False] * 4 + [True]


def test_a_changed_file_signer_or_option_is_judged_anew(store, manifest, signer, references):
    def first(**options):
        return next(paraph.verify_batch(store, manifest, workers=1, **options)).verdict

    verdicts = [first(), first(threshold=9)]
    store.enroll("ann", references[:2], replace=True)
    verdicts.append(first())
    paraph.write(signer.forgery(1), manifest.parent / "0.json")
    assert len({*verdicts, first()}) == 4


@pytest.mark.parametrize("heading", ["\ufeffArchive\r\n\r\nFile;Note;Signer ID\r\n", None])
def test_a_bad_row_is_reported_and_the_rest_go_on(store, manifest, heading):
    rows = [
        ("ann", "none.json"),
        ("bo", "0.json"),
        ("ann", "manifest.csv"),
        ("", "0.json"),
        ("ann", "0.json"),
    ]
    manifest.write_text(
        (heading or "")
        + "".join(f"{f};x;{s}\r\n;;\r\n" if heading else f"{s},{f}\n" for s, f in rows)
    )
    *bad, good = paraph.verify_batch(store, manifest)
    causes = (
        "none.json: no such file",
        "bo: is not enrolled",
        "manifest.csv, line",
        "expected a signer",
    )
    assert all(cause in result.error for cause, result in zip(causes, bad, strict=True))
    assert (good.verdict.accepted, good.line) == (True, 12 if heading else 5)


def test_rotating_the_key_logs_no_row_twice(store, manifest):
    results = list(paraph.verify_batch(store, manifest, workers=1))
    store.rotate_key()
    assert list(paraph.verify_batch(store, manifest, workers=1)) == results
    assert len(store.log("ann", limit=999)) == len(results)


def test_other_settings_or_weights_are_judged_anew(store, location, manifest, monkeypatch):
    def first(method):
        with paraph.Store(location, method=method) as other:
            return next(paraph.verify_batch(other, manifest, workers=1)).verdict.score

    assert first(paraph.Hsmm()) != first(paraph.Hsmm(smoothing=2.0))
    before, shipped = first("default"), paraph.PenModel.shipped()
    retrained = replace(shipped, calibration=shipped.calibration._replace(bound=2.0))
    monkeypatch.setattr(paraph.PenModel, "shipped", lambda: retrained)
    assert first("default") != before


@pytest.mark.parametrize(("encoding", "named"), [("cp1252", "1252"), ("utf-16", "UTF-16")])
def test_a_manifest_in_another_encoding_gets_one_error(store, tmp_path, encoding, named):
    (file := tmp_path / "excel.csv").write_text("signer,file\nann,a.png\nRené,b.png", encoding)
    with pytest.raises(paraph.FileError, match=named):
        next(iter(paraph.verify_batch(store, file)))
