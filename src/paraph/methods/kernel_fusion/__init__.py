"""The method `kernel-fusion`: an SVM for each signer, on thirteen kernels that it weighs itself.

Mottl, Lange, Sulimova and Yermakov, "Signature verification based on fusion of on-line and
off-line kernels". Numbers in brackets are that paper's equations.
"""

from paraph.methods.kernel_fusion.ellipses import ellipse_tree, tree_distances
from paraph.methods.kernel_fusion.method import KernelFusion, KernelFusionTemplate

__all__ = ["KernelFusion", "KernelFusionTemplate", "ellipse_tree", "tree_distances"]
