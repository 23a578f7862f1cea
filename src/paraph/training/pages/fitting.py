"""Fits the finder and the lifter, each on one core, and writes them as ONNX files."""

import io
import logging
import math
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from paraph._support.arrays import Floats
from paraph._support.files import write_bytes
from paraph.scans.detection import STRIDE
from paraph.training.pages.canvas import finding_example
from paraph.training.pages.drawing import Random
from paraph.training.pages.fields import lifting_example
from paraph.training.pages.sources import Sources

Loss = Callable[[nn.Module, Sources, Random], Tensor]

_LOG = logging.getLogger("paraph")
_FINDER_BATCH, _LIFTER_BATCH = 8, 10
_WARM_UP, _DECAY, _AVERAGING = 100, 0.05, 0.995
_STEPS_A_REPORT = 100
# The cells in this middle share of a box learn to give it, as do the four nearest to its centre.
_CORE = 0.5


def finder_loss(network: nn.Module, sources: Sources, random: Random) -> Tensor:
    """Each cell's confidence learns its box's overlap (quality focal loss: Li and others, 2020)."""
    pictures, boxes = zip(
        *(finding_example(sources, random) for _ in range(_FINDER_BATCH)), strict=True
    )
    cells = _forward(network, pictures).permute(0, 2, 3, 1)
    assigned = _tensor([_assigned(each / STRIDE, cells.shape[1]) for each in boxes], False)
    chosen = assigned[..., 4] > 0
    truth, weights, given = assigned[chosen][:, :4], assigned[chosen][:, 4], cells[chosen]
    centres, halves = given[:, 1:3], given[:, 3:].clamp(max=4).exp() / 2
    overlap, general = _overlaps(torch.cat([centres - halves, centres + halves], 1), truth)

    wanted, emphasis = torch.zeros(chosen.shape), torch.ones(chosen.shape)
    wanted[chosen], emphasis[chosen] = overlap.detach().clamp(min=0.5), weights
    surprise = functional.binary_cross_entropy_with_logits(cells[..., 0], wanted, reduction="none")
    focal = emphasis * surprise * (cells[..., 0].sigmoid() - wanted) ** 2
    return (2 * focal.sum() + 2 * (weights * (1 - general)).sum()) / weights.sum().clamp(min=20)


def lifter_loss(network: nn.Module, sources: Sources, random: Random) -> Tensor:
    inputs, *rest = zip(
        *(lifting_example(sources, random) for _ in range(_LIFTER_BATCH)), strict=True
    )
    share, weight = map(_tensor, rest)
    total = functional.binary_cross_entropy_with_logits(_forward(network, inputs), share, weight)
    return total / weight.mean()


def fit(
    network: nn.Module,
    loss: Loss,
    sources: Sources,
    random: Random,
    steps: int,
    rate: float,
    file: Path,
) -> None:
    """By AdamW, keeping a running mean of the weights. The file is renewed as training goes."""
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    learning = [each for each in network.parameters() if each.requires_grad]
    groups = [{"params": [p for p in learning if p.ndim > 1], "weight_decay": _DECAY}]
    groups.append({"params": [p for p in learning if p.ndim == 1], "weight_decay": 0.0})
    optimiser = torch.optim.AdamW(groups, rate, fused=True)
    averaging = get_ema_multi_avg_fn(_AVERAGING)  # type: ignore[no-untyped-call]
    mean = AveragedModel(network, multi_avg_fn=averaging, use_buffers=True)
    losses = []
    for step in range(1, steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = (
                rate * min(step / _WARM_UP, 1) * (1.02 + math.cos(math.pi * step / steps)) / 2
            )
        optimiser.zero_grad()
        value = loss(network, sources, random)
        value.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learning, 5.0)
        optimiser.step()
        mean.update_parameters(network)
        losses.append(value.item())
        if step % _STEPS_A_REPORT == 0 or step == steps:
            lately = np.mean(losses[-_STEPS_A_REPORT:])
            _LOG.info("%s: step %d of %d, loss %.4f", file.stem, step, steps, lately)
            export(mean.module, file)


def export(network: nn.Module, file: Path) -> None:
    """With the weights as half floats, which ONNX Runtime widens as it loads them."""
    stream, planes = io.BytesIO(), next(network.parameters()).shape[1]
    with warnings.catch_warnings(action="ignore"):  # the newer exporter needs more packages
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, planes, 64, 64),),
            stream,  # type: ignore[arg-type]
            input_names=["input"],
            dynamic_axes={"input": [2, 3]},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    for each in model.graph.initializer:
        if (values := onnx.numpy_helper.to_array(each)).ndim == 4:
            name, half = each.name, f"{each.name}.half"
            each.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), half))
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
            )
    write_bytes(model.SerializeToString(), file)


def _forward(network: nn.Module, pictures: object) -> Tensor:
    # Without instructions of its own, bfloat16 is slower than single precision.
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        output: Tensor = network(_tensor(pictures))
    return output.float()


def _tensor(arrays: object, channels_last: bool = True) -> Tensor:
    stacked = torch.from_numpy(np.array(arrays, np.float32))
    return stacked.contiguous(memory_format=torch.channels_last) if channels_last else stacked


def _assigned(boxes: Floats, side: int) -> Floats:
    """For each cell, the box that it should give, from its own middle, and then its weight."""
    middles, cells = np.indices((side, side)).T + 0.5, np.zeros((side, side, 5))
    for box in boxes:
        reach = np.maximum(_CORE * (box[2:] - box[:2]) / 2, 1)
        near = (np.abs(middles - (box[:2] + box[2:]) / 2) <= reach).all(axis=-1)
        cells[near, :4] = box - np.tile(middles[near], 2)
        cells[near, 4] = min((6 / near.sum()) ** 0.7, 1)  # or else close-ups would drown the pages
    return cells


def _overlaps(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """Intersection over union, and its generalised form, which also falls with distance."""
    shared = (a[:, 2:].minimum(b[:, 2:]) - a[:, :2].maximum(b[:, :2])).clamp(min=0).prod(1)
    hull = (a[:, 2:].maximum(b[:, 2:]) - a[:, :2].minimum(b[:, :2])).prod(1)
    union = (a[:, 2:] - a[:, :2]).prod(1) + (b[:, 2:] - b[:, :2]).prod(1) - shared
    return shared / union, shared / union - (hull - union) / hull
