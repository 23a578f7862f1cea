from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from PIL import ImageFont

import paraph
from paraph.scans import detection, networks
from paraph.training.pages import fitting, printing
from paraph.training.pages.canvas import CANVAS, finding_example
from paraph.training.pages.fields import lifting_example
from paraph.training.pages.handwriting import Writers, ink_of
from paraph.training.pages.networks import Finder, Lifter
from paraph.training.pages.sources import Page, Sources


@pytest.fixture(scope="module")
def sources(references):
    scan = paraph.synthetic_page(references[:1])
    (found,) = paraph.find(scan)
    page = Page(np.asarray(next(scan.pages()).image)[::2, ::2], np.array([found.box]) / 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(printing, "_font", lambda _: ImageFont.load_default(40))
        press = printing.Press([Path("plain.ttf")], np.random.default_rng(0), lines=30)
    notes = [ink_of(found.signature.pixels)]
    return Sources(Writers([references, [found.signature]]), press, [[page]], [page], notes)


def test_composed_examples_are_whole_and_their_boxes_hold_ink(sources):
    random, contrasts = np.random.default_rng(0), []
    for _ in range(60):
        inputs, share, weight = lifting_example(sources, random)
        assert inputs.shape[1:] == share.shape[1:] == weight.shape[1:]
        assert np.isfinite(inputs).all()
        assert 0 <= share.min() <= share.max() <= 1
        canvas, boxes = finding_example(sources, random)
        assert ((boxes >= 0) & (boxes <= CANVAS)).all()
        contrasts += [np.ptp(canvas[1, t:b, x:r]) for x, t, r, b in boxes.astype(int)]
    assert np.percentile(contrasts, 5) > 25


def test_boxes_come_back_from_the_cells_that_training_aims_at(monkeypatch):
    box = np.array([130.0, 210, 290, 260])
    aims = fitting._assigned(box[None] / detection.STRIDE, 36).transpose(2, 0, 1)
    sides = np.log((aims[2:4] - aims[:2]).clip(1e-9))
    cells = np.concatenate([np.where(aims[4:] > 0, 3, -9), (aims[:2] + aims[2:4]) / 2, sides])
    monkeypatch.setattr(networks, "run", lambda *_: cells)
    page = next(paraph.Scan(np.zeros((1152, 1152))).pages()).image
    (found,) = detection.detect(page)
    assert found.box == pytest.approx(2 * box)


@pytest.mark.parametrize(
    ("kind", "loss", "planes"), [(Finder, fitting.finder_loss, 3), (Lifter, fitting.lifter_loss, 4)]
)
def test_a_trained_network_runs_the_same_from_its_file(sources, tmp_path, kind, loss, planes):
    torch.manual_seed(0)
    network, file = kind(), tmp_path / "network.onnx"
    before = network.output.weight.detach().clone()
    fitting.fit(network, loss, sources, np.random.default_rng(0), 1, 0.1, file)
    assert not torch.equal(network.output.weight, before)
    inputs = torch.rand(1, planes, 96, 160)
    (given,) = onnxruntime.InferenceSession(file).run(None, {"input": inputs.numpy()})
    np.testing.assert_allclose(given, network.eval()(inputs).detach(), atol=0.01)


def test_the_shipped_weights_are_small():
    files = [f for f in Path(paraph.__file__).parent.rglob("*") if f.suffix in (".onnx", ".npz")]
    assert len(files) == 4
    assert sum(file.stat().st_size for file in files) < 5_000_000
