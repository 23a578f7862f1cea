import json

import numpy as np
import pytest

import paraph
from paraph.evaluation.archive import open_archive
from paraph.evaluation.coco import labelled_pages
from paraph.evaluation.finding import measure
from paraph.training.pages.split import split_pages


@pytest.fixture
def labelled(tmp_path, signer):
    """Of two finds one is labelled, as are two signatures that are not there."""
    page = paraph.synthetic_page([signer.genuine(0), signer.genuine(1)])
    (tmp_path / "images").mkdir()
    paraph.convert(page, tmp_path / "images/signed.png")
    paraph.convert(paraph.synthetic_page(), tmp_path / "images/blank.png")
    surer, other = sorted(paraph.find(tmp_path / "images/signed.png"), key=lambda f: -f.confidence)
    boxes = [(1, 2, other.box), (1, 1, surer.box), (2, 2, (9, 9, 90, 50)), (2, 2, (9, 99, 90, 150))]
    labels = {
        "categories": [{"id": 1, "name": "date"}, {"id": 2, "name": "Signature"}],
        "images": [
            {"id": n, "file_name": f} for n, f in enumerate(("lost.png", "signed.png", "blank.png"))
        ],
        "annotations": [
            {
                "image_id": image,
                "category_id": kind,
                "bbox": [*box[:2], *np.subtract(box[2:], box[:2]).tolist()],
            }
            for image, kind, box in boxes
        ],
    }
    (tmp_path / "_annotations.coco.json").write_text(json.dumps(labels))
    return tmp_path


def test_the_figures_equal_a_count_by_hand(labelled, run):
    for given in (labelled, labelled / "_annotations.coco.json"):
        rates = json.loads(run("evaluate", given, "--json").stdout)
        assert (rates["pages"], rates["signatures"], rates["found"]) == (2, 3, 2)
        figures = [
            rates[f"{name}_percent"] for name in ("precision", "recall", "average_precision")
        ]
        assert figures == pytest.approx([50, 100 / 3, 50 / 3])
        assert [each["name"] for each in rates["unreadable"]] == ["lost.png"]
    assert "Average precision" in run("evaluate", labelled).stdout


def test_labels_that_are_not_cocos_are_named(tmp_path):
    (tmp_path / "labels.json").write_text('{"images": 3}')
    with pytest.raises(paraph.CorpusError, match=r"labels\.json: expected COCO"):
        paraph.evaluate_finding(tmp_path)


def test_signatures_are_found_on_real_letters_that_training_did_not_see(corpus_path):
    with open_archive(corpus_path("../pages/tobacco800-part")) as archive:
        learned, kept = split_pages(labelled_pages(archive, "labels.json"))
        rates = measure("tobacco800", archive, kept)
    signers = [
        {label.get("attributes", {}).get("signer") for page in side for label in page.labels}
        - {None}
        for side in (learned, kept)
    ]
    assert signers[1]
    assert signers[0].isdisjoint(signers[1])
    assert min(rates.precision_percent, rates.recall_percent) > 85
