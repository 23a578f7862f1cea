import numpy as np
import pytest

import paraph
from paraph.ink.rendering import on_paper


@pytest.fixture
def contract(signer):
    return paraph.synthetic_page([paraph.SyntheticSigner(9).genuine(0), signer.genuine(5)])


def test_of_a_page_only_the_handwriting_is_kept(store, references, contract, tmp_path):
    given = [on_paper(references[0]), *(paraph.synthetic_page([each]) for each in references[1:])]
    store.enroll("bo", given)
    first, *rest = store.references("bo")
    assert np.array_equal(first.pixels, given[0].pixels)
    assert max(each.pixels.size for each in rest) < given[1].pixels.size / 10
    verdict = store.verify("bo", contract)
    assert verdict == paraph.enroll(given).verify(contract)
    paraph.export_signers(store, tmp_path / "bo.jsonl", ["bo"])
    store.delete("bo")
    paraph.import_signers(store, tmp_path / "bo.jsonl")
    assert store.verify("bo", contract) == verdict


def test_the_log_the_retry_and_the_replay_guard_know_the_signature_judged(
    store, signer, references, contract
):
    store.enroll("bo", map(on_paper, references))
    first, retry = (store.verify("bo", contract, idempotency_key="a") for _ in range(2))
    assert (first.accepted, retry, store.log("bo")[0].box) == (True, first, first.box)
    sideways = paraph.Scan(np.rot90(on_paper(signer.genuine(5)).pixels))
    for pasted in (paraph.synthetic_page([signer.genuine(5)]), sideways):
        assert store.verify("bo", pasted).code == "replay"


def test_a_manifest_has_a_page_a_crop_and_a_threshold_for_each_row(
    store, references, contract, tmp_path
):
    store.enroll("bo", map(on_paper, references))
    blank, signed = (next(each.pages()).image for each in (paraph.synthetic_page(), contract))
    blank.save(tmp_path / "a.tif", save_all=True, append_images=[signed.copy()])
    rows = {
        "A;;;": "accepted",
        "B;1;;": "unsigned",
        "C;2.0;0 0 0,5 1;": "rejected",
        "D;2;0.5,0,1,1;3,4": "review",
        "E;3;;": "error",
        "F;two;;": "error",
        "G;;1,2,3;": "error",
        "H;;;nan": "error",
    }
    lines = ["Signer;File;Document ID;Page;Crop;Threshold", *(f"bo;a.tif;{row}" for row in rows)]
    (tmp_path / "m.csv").write_text("\n".join(lines))
    results = list(paraph.verify_batch(store, tmp_path / "m.csv"))
    assert [(r.document, r.outcome) for r in results] == [(k[0], v) for k, v in rows.items()]
    assert (results[0].verdict.page, results[3].verdict.threshold) == (2, 3.4)
    assert list(paraph.verify_batch(store, tmp_path / "m.csv")) == results

    (tmp_path / "m.csv").write_text("signer,file,crop\nbo,a.tif,0,0,900,900\n")
    assert "quotes" in next(paraph.verify_batch(store, tmp_path / "m.csv")).error
