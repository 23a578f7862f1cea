"""Makes templates. New references are checked first, and stored ones are taken as they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paraph.limits import require_reference_count
from paraph.signature import Scan, Signature, Trajectory, all_of
from paraph.verification.guards import NO_REFERENCES, objection, require_substance
from paraph.verification.policy import Policy
from paraph.verification.reference_checks import Checkable, Likeness, check_references
from paraph.verification.template import Assessment, Method, Template


class Unreadable(Template, Checkable):
    """Stands for a stored signer of whose references a later model can read none."""

    threshold = 0.0

    def match(self, signatures: Sequence[Any]) -> ArrayLike:
        return [self.lowest_score] * len(signatures)

    def threshold_for(self, false_accept_rate: float) -> float:
        return self.threshold

    def likeness(self) -> Likeness:
        return Likeness([], *np.zeros((2, 0, 0), np.bool_))

    def _assess(self, signatures: Sequence[Any]) -> list[Assessment]:
        return [Assessment(NO_REFERENCES)] * len(signatures)


def enroll_new(
    method: Method,
    references: Sequence[Signature],
    policy: Policy,
    *,
    stored: Sequence[Signature] = (),
    forgeries: Sequence[Signature] = (),
    others: Sequence[Signature] = (),
) -> Template:
    """Check the `references`, also against `stored` ones, and build a template from both."""
    require_reference_count(len(references))
    _require_kind(method, [*references, *forgeries, *others])
    require_substance(references, "reference")
    template = build(method, [*stored, *references], policy, forgeries=forgeries, others=others)
    if isinstance(template, Checkable):
        check_references(template, references)
    return template


def build(
    method: Method,
    references: Sequence[Signature],
    policy: Policy,
    *,
    forgeries: Sequence[Signature] = (),
    others: Sequence[Signature] = (),
) -> Template:
    """No reference is refused here. One that cannot be scored is left out."""
    _require_kind(method, references)
    usable = [reference for reference in references if not objection(reference)]
    template = method.enroll(usable, forgeries=forgeries, others=others) if usable else Unreadable()
    has_scans = any(isinstance(each, Scan) for each in references)
    template = template.under(policy, takes_scans=policy.shape_only or has_scans)
    return template.made_from(usable, getattr(method, "version", None) or method.name)


def _require_kind(method: Method, signatures: Sequence[Signature]) -> None:
    if getattr(method, "pen_only", False):
        all_of(Trajectory, signatures, f"this `{method.name}` method")
