"""The training of each network, from the files that it learns from."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from paraph.scans.networks import Network
from paraph.training.pages.fitting import finder_loss, fit, lifter_loss
from paraph.training.pages.networks import Finder, Lifter
from paraph.training.pages.sources import read_sources

STEPS: dict[Network, int] = {"finder": 7500, "lifter": 16000}


class Job(NamedTuple):
    corpora: Sequence[Path]
    labelled: Sequence[Path]
    cheques: Path
    fonts: Path
    output: Path
    seed: int

    def run(self, name: Network, steps: int) -> None:
        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("paraph").setLevel(logging.INFO)
        random, file = np.random.default_rng(self.seed), self.output / f"{name}.onnx"
        torch.manual_seed(self.seed)
        sources = read_sources(self.corpora, self.labelled, self.cheques, self.fonts, random)
        if name == "lifter":
            fit(Lifter(), lifter_loss, sources, random, steps, 4e-3, file)
            return
        finder = Finder()
        finder.start_from_imagenet()
        # The first layers see only edges, and would take a third of the time.
        for layer in (finder.stem, finder.blocks[0]):
            layer.requires_grad_(False)
        fit(finder, finder_loss, sources, random, steps, 1.2e-3, file)
