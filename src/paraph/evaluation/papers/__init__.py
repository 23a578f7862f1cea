"""The experiments of the two papers that paraph implements."""

from paraph.evaluation.papers.hsmm import HsmmResult, reproduce_hsmm
from paraph.evaluation.papers.kernel_fusion import KernelFusionResult, reproduce_kernel_fusion

__all__ = ["HsmmResult", "KernelFusionResult", "reproduce_hsmm", "reproduce_kernel_fusion"]
