"""Finds a method by name, and checks references before any method sees them."""

from collections.abc import Callable, Iterable

from paraph.errors import ArgumentError, EnrolmentError
from paraph.ink.triviality import require_substance
from paraph.limits import MAX_REFERENCES
from paraph.methods.hsmm import Hsmm
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.plain_dtw import PlainDtw
from paraph.methods.protocol import Method, Template
from paraph.signature import Trajectory, signature_list

_METHODS: dict[str, Callable[[], Method]] = {
    "default": PlainDtw.shipped,
    "dtw": PlainDtw.shipped,
    "kernel-fusion": KernelFusion,
    "hsmm": Hsmm,
}


def find_method(method: str | Method) -> Method:
    if isinstance(method, str):
        if method.lower() not in _METHODS:
            raise ArgumentError(f"unknown method {method!r}; choose from {', '.join(_METHODS)}")
        return _METHODS[method.lower()]()
    if isinstance(method, type) or not (hasattr(method, "name") and hasattr(method, "enroll")):
        raise ArgumentError("method must be a name, or an object with `name` and `enroll`")
    return method


def enroll(
    references: Iterable[Trajectory],
    *,
    method: str | Method = "default",
    forgeries: Iterable[Trajectory] = (),
    others: Iterable[Trajectory] = (),
) -> Template:
    """Build a signer's template from their genuine signatures; five is a good number.

    `forgeries` of this signer and `others`, signatures of other people, serve methods that train
    on them, as `kernel-fusion` does.
    """
    chosen = find_method(method)
    listed = signature_list(references, "references")
    if not 1 <= len(listed) <= MAX_REFERENCES:
        raise EnrolmentError(f"enrolling takes 1 to {MAX_REFERENCES} references, not {len(listed)}")
    require_substance(listed, "reference")
    return chosen.enroll(
        listed,
        forgeries=signature_list(forgeries, "forgeries"),
        others=signature_list(others, "others"),
    )
