"""Finds a method by name, and checks references before any method sees them."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import paraph
from paraph.errors import ArgumentError, EnrolmentError, option
from paraph.formats.arrays import signature_list
from paraph.formats.files import PathLike
from paraph.ink.triviality import require_substance
from paraph.limits import require_reference_count
from paraph.methods.default import PenModel
from paraph.methods.hsmm import Hsmm
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.model_file import open_model
from paraph.methods.plain_dtw import PlainDtw
from paraph.methods.protocol import Method, Template
from paraph.signature import Scan, Signature, Trajectory, all_of

if TYPE_CHECKING:
    from paraph.methods.shape.model import ScanModel


def _scan_models() -> "type[ScanModel]":
    from paraph.methods.shape.model import ScanModel  # pen signatures need not wait for SciPy

    return ScanModel


class DefaultMethod:
    """The shipped model for whichever kind of signature it is given."""

    name, calibrated = "default", True

    @staticmethod
    def model(*, scans: bool) -> "PenModel | ScanModel":
        return _scan_models().shipped() if scans else PenModel.shipped()

    def enroll(self, references: Sequence[Any], **counterexamples: Any) -> Template:
        scans = isinstance(references[0], Scan)
        return self.model(scans=scans).enroll(references, **counterexamples)


_METHODS: dict[str, Callable[[], Method]] = {
    "default": DefaultMethod,
    "dtw": PlainDtw.shipped,
    "kernel-fusion": KernelFusion,
    "hsmm": Hsmm,
}


def find_method(method: PathLike | Method) -> Method:
    """A method by its name, or from the .npz file of a trained model."""
    if isinstance(method, os.PathLike) or (
        isinstance(method, str) and method.lower().endswith(".npz")
    ):
        with open_model(method) as file:
            is_pen = file.kind == "pen"
        return PenModel.load(method) if is_pen else _scan_models().load(method)
    if isinstance(method, str):
        if method.lower() not in _METHODS:
            raise ArgumentError(
                f"unknown method {method!r}; choose from {', '.join(_METHODS)}, "
                "or give a model's .npz file"
            )
        return _METHODS[method.lower()]()
    if isinstance(method, type) or not (hasattr(method, "name") and hasattr(method, "enroll")):
        raise ArgumentError("method must be a name, or an object with `name` and `enroll`")
    return method


def model_version(method: Method) -> str:
    """Names the code and the weights that give a score."""
    return f"{getattr(method, 'version', method.name)}, paraph {paraph.__version__}"


def is_built_in(method: Method) -> bool:
    return type(method).__module__.startswith("paraph.")


def settle_method(method: Method, signatures: Iterable[Signature], *, shape_only: bool) -> Method:
    """The method, or the default's model, that will enrol these references."""
    kinds = {each.kind: each for each in signatures}
    if isinstance(method, DefaultMethod):
        method = method.model(scans=shape_only or "scan" in kinds)
    if shape_only:
        if not isinstance(method, _scan_models()):
            raise ArgumentError(
                "only the method `default` or a model of scans compares shape alone"
            )
    elif len(kinds) > 1:
        raise EnrolmentError(
            f"is a scan among pen signatures; enrol one kind, or give {option('shape_only')}",
            source=kinds["scan"].source or "a reference",
        )
    return method


def enroll(
    references: Iterable[Signature],
    *,
    method: PathLike | Method = "default",
    forgeries: Iterable[Signature] = (),
    others: Iterable[Signature] = (),
    threshold: float | None = None,
    false_accept_rate: float | None = None,
    shape_only: bool = False,
) -> Template:
    """Build a signer's template from their genuine signatures; five is a good number.

    `forgeries` of this signer and `others`, signatures of other people, serve methods that train
    on them, as `kernel-fusion` does. In place of the method's own threshold, give a `threshold`,
    or a `false_accept_rate`: the fraction of skilled forgeries that may pass.
    With `shape_only`, movement is ignored, so that scans can be checked against pen references.
    """
    chosen = find_method(method)
    require_one_threshold(threshold, false_accept_rate)
    listed = signature_list(references, "references")
    require_reference_count(len(listed))
    chosen = settle_method(chosen, listed, shape_only=shape_only)
    forged, foreign = signature_list(forgeries, "forgeries"), signature_list(others, "others")
    if getattr(chosen, "pen_only", False):
        all_of(Trajectory, listed + forged + foreign, f"this `{chosen.name}` method")
    require_substance(listed, "reference")
    template = chosen.enroll(listed, forgeries=forged, others=foreign)
    template.takes_scans = shape_only or isinstance(listed[0], Scan)
    set_threshold(template, threshold, false_accept_rate)
    return template


def require_one_threshold(threshold: float | None, false_accept_rate: float | None) -> None:
    given = [value for value in (threshold, false_accept_rate) if value is not None]
    if len(given) > 1 or not all(isinstance(v, Real) and math.isfinite(v) for v in given):
        raise ArgumentError("give one finite number, as either a threshold or a false accept rate")


def set_threshold(
    template: Template, threshold: float | None, false_accept_rate: float | None
) -> None:
    require_one_threshold(threshold, false_accept_rate)
    if false_accept_rate is not None:
        template.threshold = template.threshold_for(false_accept_rate)
    elif threshold is not None:
        template.threshold = float(threshold)
