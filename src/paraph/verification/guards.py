"""What stops a signature before it is scored, under every method."""

from collections.abc import Iterable

from paraph import scans
from paraph._support.caching import per_signature
from paraph.errors import EnrolmentError, UnsignedReferenceError
from paraph.ink.triviality import triviality
from paraph.signature import Scan, Signature
from paraph.verification.verdict import Ruling

COPY = Ruling("rejected", "copy", "the signature is a copy of a reference")
REPLAY = Ruling("rejected", "replay", "the signature is a replay of one that was accepted before")
LOW_QUALITY = Ruling(
    "review",
    "low_quality",
    "the picture is too coarse or too blurred to tell; scan it again, finer",
)
MAYBE_UNSIGNED = Ruling(
    "review", "maybe_unsigned", "the document may be unsigned, as what was found may be a note"
)
NEW_DEVICE = Ruling(
    "review", "new_device", "the signer has no reference from this kind of device to tell by"
)
UPSIDE_DOWN = Ruling(
    "review", "upside_down", "the signature resembles the references only with its y axis flipped"
)
OTHER_FORM = Ruling(
    "review", "other_form", "the signature resembles only a reference that is unlike the others"
)
NO_REFERENCES = Ruling(
    "review", "no_references", "the model can read none of the signer's references; enrol again"
)


@per_signature
def objection(signature: Signature) -> Ruling | None:
    """Why no method can score this signature, if none can."""
    if isinstance(signature, Scan):
        if absent := scans.flaws.absence(signature):
            return Ruling("rejected", "unsigned", absent)
        if flaw := scans.flaws.flaw(signature):
            return Ruling("review", "poor_image", flaw)
        mark = scans.flaws.triviality(signature)
    else:
        mark = triviality(signature)
    if mark is None:
        return None
    return Ruling("rejected", "too_simple", f"{mark} is too simple to be a signature")


def require_substance(signatures: Iterable[Signature], role: str) -> None:
    """Refuse to enrol what cannot be scored. One from no file is named by its `role` and number."""
    for number, signature in enumerate(signatures, 1):
        if found := objection(signature):
            error = UnsignedReferenceError if found.code == "unsigned" else EnrolmentError
            raise error(found.reason, source=signature.source or f"{role} {number}")
