"""Runs the two networks, which ship as ONNX files beside this one."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from paraph._support.arrays import Singles

Network = Literal["finder", "lifter"]

FOLDER = Path(__file__).with_name("weights")


def run(network: Network, planes: Singles, multiple: int, fill: float) -> Singles:
    """From [plane, row, column], which are first padded to a `multiple` of rows and columns."""
    spare = [(0, 0), *((0, -side % multiple) for side in planes.shape[1:])]
    padded = np.pad(planes, spare, constant_values=fill)
    output: Singles = _session(network).run(None, {"input": padded[None]})[0][0]
    return output


@cache
def _session(network: Network) -> Any:
    import onnxruntime  # slow to import

    options = onnxruntime.SessionOptions()
    # Callers spread work over cores themselves. Pictures vary in size, so no plan can be reused.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    file = str(FOLDER / f"{network}.onnx")
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
