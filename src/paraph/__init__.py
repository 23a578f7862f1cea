"""Tell whether a handwritten signature is genuine.

>>> import paraph
>>> signer = paraph.SyntheticSigner(seed=1)
>>> template = paraph.enroll([signer.genuine(n) for n in range(5)])
>>> template.verify(signer.genuine(5)).accepted, template.verify(signer.forgery(0)).accepted
(True, False)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paraph.errors import (
    ArgumentError,
    ClusterError,
    ConflictError,
    CorpusError,
    EnrolmentError,
    FileError,
    LockedOutError,
    MissingExtraError,
    ParaphError,
    SignatureError,
    StoreError,
    UnknownSignerError,
)

if TYPE_CHECKING:
    from paraph import dtw
    from paraph.evaluation import Corpus, Evaluation, Writer, evaluate, read_corpus
    from paraph.formats import read, write
    from paraph.ink.synthesis import SyntheticSigner
    from paraph.methods import Method, Template, Verdict, enroll
    from paraph.methods.default import PenModel
    from paraph.methods.explanation import Explanation
    from paraph.methods.hsmm import Hsmm
    from paraph.methods.kernel_fusion import KernelFusion
    from paraph.methods.shape.model import ScanModel
    from paraph.reports.converting import convert
    from paraph.reports.explanation import explanation_page
    from paraph.signature import Scan, Trajectory
    from paraph.store import Store
    from paraph.store.batch import verify_batch
    from paraph.store.transfer import export_signers, import_signers
    from paraph.training.models import train

__version__ = "0.1.0"
__all__ = [
    "ArgumentError",
    "ClusterError",
    "ConflictError",
    "Corpus",
    "CorpusError",
    "EnrolmentError",
    "Evaluation",
    "Explanation",
    "FileError",
    "Hsmm",
    "KernelFusion",
    "LockedOutError",
    "Method",
    "MissingExtraError",
    "ParaphError",
    "PenModel",
    "Scan",
    "ScanModel",
    "SignatureError",
    "Store",
    "StoreError",
    "SyntheticSigner",
    "Template",
    "Trajectory",
    "UnknownSignerError",
    "Verdict",
    "Writer",
    "convert",
    "dtw",
    "enroll",
    "evaluate",
    "explanation_page",
    "export_signers",
    "import_signers",
    "read",
    "read_corpus",
    "train",
    "verify_batch",
    "write",
]

# Imported on first use, so that `paraph --help` waits for neither NumPy nor Numba.
_HOMES = {
    "evaluation": ("Corpus", "Evaluation", "Writer", "evaluate", "read_corpus"),
    "formats": ("read", "write"),
    "ink.synthesis": ("SyntheticSigner",),
    "methods": ("Method", "Template", "Verdict", "enroll"),
    "methods.default": ("PenModel",),
    "methods.explanation": ("Explanation",),
    "methods.hsmm": ("Hsmm",),
    "methods.kernel_fusion": ("KernelFusion",),
    "methods.shape.model": ("ScanModel",),
    "reports.converting": ("convert",),
    "reports.explanation": ("explanation_page",),
    "signature": ("Scan", "Trajectory"),
    "store": ("Store",),
    "store.batch": ("verify_batch",),
    "store.transfer": ("export_signers", "import_signers"),
    "training.models": ("train",),
}

if not TYPE_CHECKING:  # type checkers would let any misspelt name through

    def __getattr__(name: str) -> object:
        if name == "dtw":
            return import_module("paraph.dtw")
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"paraph.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'paraph' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
