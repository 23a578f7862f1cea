"""Finds a method by name, and checks references before any method sees them."""

import math
import os
from collections.abc import Callable, Iterable
from numbers import Real

from paraph.errors import ArgumentError, EnrolmentError
from paraph.formats.files import PathLike
from paraph.ink.triviality import require_substance
from paraph.limits import MAX_REFERENCES
from paraph.methods.default import PenModel
from paraph.methods.hsmm import Hsmm
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.plain_dtw import PlainDtw
from paraph.methods.protocol import Method, Template
from paraph.signature import Trajectory, signature_list

_METHODS: dict[str, Callable[[], Method]] = {
    "default": PenModel.shipped,
    "dtw": PlainDtw.shipped,
    "kernel-fusion": KernelFusion,
    "hsmm": Hsmm,
}


def find_method(method: PathLike | Method) -> Method:
    """A method by its name, or from the .npz file of a trained model."""
    if isinstance(method, os.PathLike) or (
        isinstance(method, str) and method.lower().endswith(".npz")
    ):
        return PenModel.load(method)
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


def enroll(
    references: Iterable[Trajectory],
    *,
    method: PathLike | Method = "default",
    forgeries: Iterable[Trajectory] = (),
    others: Iterable[Trajectory] = (),
    threshold: float | None = None,
    false_accept_rate: float | None = None,
) -> Template:
    """Build a signer's template from their genuine signatures; five is a good number.

    `forgeries` of this signer and `others`, signatures of other people, serve methods that train
    on them, as `kernel-fusion` does. In place of the method's own threshold, give a `threshold`,
    or a `false_accept_rate`: the fraction of skilled forgeries that may pass.
    """
    chosen = find_method(method)
    given = [value for value in (threshold, false_accept_rate) if value is not None]
    if len(given) > 1 or not all(isinstance(v, Real) and math.isfinite(v) for v in given):
        raise ArgumentError("give one finite number, as either a threshold or a false accept rate")
    listed = signature_list(references, "references")
    if not 1 <= len(listed) <= MAX_REFERENCES:
        raise EnrolmentError(f"enrolling takes 1 to {MAX_REFERENCES} references, not {len(listed)}")
    require_substance(listed, "reference")
    template = chosen.enroll(
        listed,
        forgeries=signature_list(forgeries, "forgeries"),
        others=signature_list(others, "others"),
    )
    if false_accept_rate is not None:
        template.threshold = template.threshold_for(false_accept_rate)
    elif threshold is not None:
        template.threshold = float(threshold)
    return template
