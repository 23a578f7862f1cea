"""Finds a method by its name, and enrols with it."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from paraph import methods
from paraph._support.files import PathLike
from paraph.errors import ArgumentError, EnrolmentError
from paraph.limits import require_reference_count
from paraph.methods import learned
from paraph.methods.learned.model_file import open_model
from paraph.signature import Signature
from paraph.verification import Method, Policy, Template
from paraph.verification.documents import specimens
from paraph.verification.enrolment import enroll_new
from paraph.verification.inputs import signature_list
from paraph.verification.policy import policy_of

MIXED = "mixed"


def _model_class(kind: str) -> "type[learned.Model[Any]]":
    return learned.PenModel if kind == "pen" else learned.ScanModel


class DefaultMethod:
    """The shipped model for whichever kind of signature it is given."""

    name, calibrated = "default", True

    @staticmethod
    def model(kind: str) -> "learned.Model[Any]":
        return _model_class(kind).shipped()

    @property
    def version(self) -> str:
        return f"{self.model('pen').version} and {self.model('scan').version}"

    def enroll(self, references: Sequence[Any], **counterexamples: Any) -> Template:
        parts = [
            self.model(kind).enroll(own, **counterexamples)
            for kind in ("pen", "scan")
            if (own := [each for each in references if each.kind == kind])
        ]
        usable = [each for each in parts if isinstance(each, learned.LearnedTemplate)]
        if len(usable) == 2:
            return learned.MixedTemplate(usable[0], usable[1], references)
        return (usable or parts)[0]


# Each is imported when it is first asked for.
_METHODS: dict[str, Callable[[], Method]] = {
    "default": DefaultMethod,
    "dtw": lambda: methods.plain_dtw.PlainDtw.shipped(),
    "kernel-fusion": lambda: methods.kernel_fusion.KernelFusion(),
    "hsmm": lambda: methods.hsmm.Hsmm(),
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

    Returns
    -------
    Template
        Call its `verify` on a new signature.

    Raises
    ------
    EnrolmentError
        If a reference is a trivial mark, repeats another, or is clearly someone else's.

    Examples
    --------
    >>> import paraph
    >>> signer = paraph.SyntheticSigner(seed=1)
    >>> paraph.enroll([signer.genuine(n) for n in range(5)]).verify(signer.genuine(5)).accepted
    True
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
    listed = list(signatures)
    if (kind := kind_of(listed)) == MIXED and not (
        policy.shape_only or isinstance(method, DefaultMethod)
    ):
        raise EnrolmentError(
            "is a scan among pen signatures, and only the method `default` takes both",
            source=next(each.source for each in listed if each.kind == "scan") or "a reference",
        )
    return method_for(method, kind, policy)


def kind_of(references: Iterable[Signature]) -> str:
    """Either their own kind, or `MIXED`."""
    kinds = {each.kind for each in references}
    return MIXED if len(kinds) > 1 else next(iter(kinds), "pen")


def method_for(method: Method, kind: str, policy: Policy) -> Method:
    """The same for references of this kind."""
    if isinstance(method, DefaultMethod):
        kind = "scan" if policy.shape_only else kind
        return method if kind == MIXED else method.model(kind)
    if policy.shape_only and not isinstance(method, learned.ScanModel):
        raise ArgumentError("only the method `default` or a model of scans compares shape alone")
    return method
