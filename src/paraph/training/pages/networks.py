"""The finder and the lifter, as PyTorch modules."""

import re
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

# MobileNetV4 (Qin and others, 2024) as timm trained it on ImageNet, under the Apache 2.0 licence.
BACKBONE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
# Each block's first and middle kernel (0 for none), its inner width and its output's.
_STAGES = (
    ((5, 5, 192, 96), *[(0, 3, 192, 96)] * 4, (3, 0, 384, 96)),
    (
        (3, 3, 576, 128),
        (5, 5, 512, 128),
        (0, 5, 512, 128),
        (0, 5, 384, 128),
        *[(0, 3, 512, 128)] * 2,
    ),
)
_IMAGENET_MEAN, _IMAGENET_SPREAD = (124.0, 116.0, 104.0), (58.4, 57.1, 57.4)
_HEAD = 64


class Conv(nn.Module):
    """A convolution with batch normalisation. The parts have timm's names."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int = 3,
        *,
        stride: int = 1,
        dilation: int = 1,
        groups: int = 1,
        linear: bool = False,
    ) -> None:
        super().__init__()
        padding = kernel // 2 * dilation
        self.conv = nn.Conv2d(
            inputs, outputs, kernel, stride, padding, dilation, groups, bias=False
        )
        self.bn, self._linear = nn.BatchNorm2d(outputs), linear

    def forward(self, x: Tensor) -> Tensor:
        normalised: Tensor = self.bn(self.conv(x))
        return normalised if self._linear else normalised.relu_()


class Bottleneck(nn.Sequential):
    def __init__(self, inputs: int, first: int, middle: int, inner: int, outputs: int) -> None:
        super().__init__()
        self._keeps_shape = inputs == outputs
        if first:
            self.dw_start = Conv(inputs, inputs, first, groups=inputs, linear=True)
        self.pw_exp = Conv(inputs, inner, 1)
        if middle:
            stride = 1 if self._keeps_shape else 2
            self.dw_mid = Conv(inner, inner, middle, stride=stride, groups=inner)
        self.pw_proj = Conv(inner, outputs, 1, linear=True)

    def forward(self, input: Tensor) -> Tensor:
        changed: Tensor = super().forward(input)  # type: ignore[no-untyped-call]
        return input + changed if self._keeps_shape else changed


class Finder(nn.Module):
    """From colour levels to a logit and a box for each cell, as `detection` reads them."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Conv(3, 32, stride=2)
        stages = [
            nn.Sequential(Conv(32, 32, stride=2), Conv(32, 32, 1)),
            nn.Sequential(Conv(32, 96, stride=2), Conv(96, 64, 1)),
        ]
        for inputs, blocks in zip((64, 96), _STAGES, strict=True):
            widths = [inputs, *(block[-1] for block in blocks)]
            stages.append(
                nn.Sequential(*(Bottleneck(w, *b) for w, b in zip(widths, blocks, strict=False)))
            )
        self.blocks = nn.ModuleList(stages)
        self.narrow = Conv(128, _HEAD, 1)
        # These see far enough to box a signature that fills the picture.
        self.context = nn.ModuleList(Conv(_HEAD, _HEAD, dilation=each) for each in (1, 2, 4))
        self.fine, self.middle = Conv(64, _HEAD, 3, stride=2), Conv(96, _HEAD, 1)
        self.head = nn.Sequential(Conv(_HEAD, _HEAD), Conv(_HEAD, _HEAD))
        self.output = nn.Conv2d(_HEAD, 5, 1)
        self.output.weight.data *= 0.1
        self.output.bias = nn.Parameter(torch.tensor([-5.0, 0, 0, 1.8, 1.0]))

    def start_from_imagenet(self) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        published = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
        renamed = {
            re.sub(r"^bn1", "stem.bn1", name)
            .replace("bn1", "bn")
            .replace("conv_stem", "stem.conv"): value
            for name, value in published.items()
        }
        own = self.state_dict()
        self.load_state_dict(own | {k: renamed[k] for k in own if k.startswith(("stem", "blocks"))})

    def forward(self, levels: Tensor) -> Tensor:
        mean, spread = (
            levels.new_tensor(v)[:, None, None] for v in (_IMAGENET_MEAN, _IMAGENET_SPREAD)
        )
        fine = self.blocks[1](self.blocks[0](self.stem((levels - mean) / spread)))
        middle = self.blocks[2](fine)
        coarse = self.narrow(self.blocks[3](middle))
        for layer in self.context:
            coarse = coarse + layer(coarse)
        merged = self.head(self.fine(fine) + self.middle(middle) + _doubled(coarse))
        with torch.autocast("cpu", enabled=False):  # boxes need more digits than bfloat16 has
            cells: Tensor = self.output(merged.float())
        return cells


class Lifter(nn.Module):
    """A U-Net: from `lifting.features` to two logits for each pixel.

    The first tells whether a pen passed there, and the second how much of its darkness that left.
    """

    def __init__(self, widths: tuple[int, ...] = (32, 48, 64, 80)) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(Conv(inputs, outputs, stride=2), Conv(outputs, outputs))
            for inputs, outputs in pairwise((4, *widths))
        )
        self.context = nn.ModuleList(Conv(widths[-1], widths[-1], dilation=each) for each in (2, 4))
        steps = list(pairwise(widths[::-1]))
        self.narrow = nn.ModuleList(Conv(inputs, outputs, 1) for inputs, outputs in steps)
        self.up = nn.ModuleList(Conv(outputs, outputs) for _, outputs in steps)
        # Each cell of the first level gives its four pixels, which spares all work at full size.
        self.output = nn.Conv2d(widths[0], 2 * 4, 3, padding=1)

    def forward(self, x: Tensor) -> Tensor:
        levels = []
        for layer in self.down:
            levels.append(x := layer(x))
        for layer in self.context:
            x = x + layer(x)
        for narrow, up, skipped in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            x = up(_doubled(narrow(x)) + skipped)
        return functional.pixel_shuffle(self.output(x), 2)


def _doubled(x: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(x, scale_factor=2.0)
    return doubled
