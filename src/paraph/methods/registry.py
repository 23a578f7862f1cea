"""Finds a method by its name, and enrols with it."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from paraph._support.files import PathLike
from paraph.errors import ArgumentError, EnrolmentError
from paraph.limits import require_reference_count
from paraph.methods import learned
from paraph.methods.hsmm import Hsmm
from paraph.methods.kernel_fusion import KernelFusion
from paraph.methods.learned.model_file import open_model
from paraph.methods.plain_dtw import PlainDtw
from paraph.signature import Signature
from paraph.verification import Method, Policy, Template
from paraph.verification.documents import specimens
from paraph.verification.enrolment import enroll_new
from paraph.verification.inputs import signature_list
from paraph.verification.policy import policy_of


def _model_class(kind: str) -> "type[learned.Model[Any]]":
    return learned.PenModel if kind == "pen" else learned.ScanModel


class DefaultMethod:
    """The shipped model for whichever kind of signature it is given."""

    name, calibrated = "default", True

    @staticmethod
    def model(kind: str) -> "learned.Model[Any]":
        return _model_class(kind).shipped()

    def enroll(self, references: Sequence[Any], **counterexamples: Any) -> Template:
        return self.model(references[0].kind).enroll(references, **counterexamples)


_METHODS: dict[str, Callable[[], Method]] = {
    "default": DefaultMethod,
    "dtw": PlainDtw.shipped,
    "kernel-fusion": KernelFusion,
    "hsmm": Hsmm,
}


def enroll(
    references: Iterable[Signature],
    *,
    method: PathLike | Method = "default",
    forgeries: Iterable[Signature] = (),
    others: Iterable[Signature] = (),
    policy: Policy | None = None,
    all_signatures: bool = False,
    **keywords: Any,
) -> Template:
    """Build a signer's template from their genuine signatures.

    Parameters
    ----------
    references
        Signatures that the signer really wrote. Five is a good number.
    method
        A method's name, the .npz file of a trained model, or a method of your own.
    forgeries, others
        Forgeries of this signer, and other people's signatures, for methods that train on them.
    policy
        Where the template accepts and rejects. Its parts can be given as keywords instead:
        `threshold`, `false_accept_rate`, `reject_below` and `shape_only`.
    all_signatures
        Take every signature in each picture, as on a specimen card. Otherwise each must hold one.

    Raises
    ------
    EnrolmentError
        If a reference is a trivial mark, repeats another, or is plainly someone else's.
    """
    chosen, policy = find_method(method), policy_of(policy, **keywords)
    listed = new_references(chosen, references, all_signatures=all_signatures)
    return enroll_new(
        settle_method(chosen, listed, policy),
        listed,
        policy,
        forgeries=signature_list(forgeries, "forgeries"),
        others=signature_list(others, "others"),
    )


def new_references(
    method: Method, references: Iterable[Signature], *, all_signatures: bool
) -> list[Signature]:
    """One for each signature given. A method of the caller's gets pictures whole, unless asked."""
    listed = signature_list(references, "references")
    require_reference_count(len(listed))
    if all_signatures or isinstance(method, DefaultMethod | learned.Model):
        return specimens(listed, all_signatures=all_signatures)
    return listed


def find_method(method: PathLike | Method) -> Method:
    """A method by its name, or from the .npz file of a trained model."""
    if isinstance(method, os.PathLike) or (
        isinstance(method, str) and method.lower().endswith(".npz")
    ):
        with open_model(method) as file:
            return _model_class(file.kind).read(file)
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


def is_built_in(method: Method) -> bool:
    return type(method).__module__.startswith("paraph.")


def settle_method(method: Method, signatures: Iterable[Signature], policy: Policy) -> Method:
    """The method, or the default's model, that will enrol these references."""
    kinds = {each.kind: each for each in signatures}
    if len(kinds) > 1 and not policy.shape_only:
        raise EnrolmentError(
            "is a scan among pen signatures; to compare them all by shape, give `shape_only`",
            source=kinds["scan"].source or "a reference",
        )
    return method_for(method, next(iter(kinds), "pen"), policy)


def method_for(method: Method, kind: str, policy: Policy) -> Method:
    """The same for references of one kind."""
    if isinstance(method, DefaultMethod):
        return method.model("scan" if policy.shape_only else kind)
    if policy.shape_only and not isinstance(method, learned.ScanModel):
        raise ArgumentError("only the method `default` or a model of scans compares shape alone")
    return method
