"""Whole documents as queries and as references."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

from paraph import scans
from paraph.errors import EnrolmentError
from paraph.signature import Scan, Signature
from paraph.signature.scan import Box

_MOST_LISTED = 6


class Candidate(NamedTuple):
    """One signature of a query, and where it lies if the query is a picture."""

    signature: Signature
    page: int | None = None
    box: Box | None = None
    is_guess: bool = False


def candidates(query: Signature) -> list[Candidate]:
    """At least one. A picture with no more than one signature stands for itself."""
    found = scans.signatures_in(query) if isinstance(query, Scan) else []
    if isinstance(query, Scan) and (len(found) > 1 or (found and query.page_count > 1)):
        return [Candidate(f.signature, f.page, f.box, f.is_guess) for f in found]
    return [Candidate(query, f.page, f.box, f.is_guess) for f in found] or [Candidate(query)]


def faint_candidates(query: Signature) -> list[Candidate]:
    """What may be a signature or a note. Only a match with the signer shows it to be the first."""
    found = scans.faint_finds_in(query) if isinstance(query, Scan) else []
    return [Candidate(each.signature, each.page, each.box) for each in found]


def pooled(scores: Sequence[float]) -> float:
    """The log10 likelihood ratio that one of these signatures is the signer's.

    It is the mean of their ratios, so that a forger gains nothing by signing many times.
    """
    best = max(scores)
    return best + math.log10(sum(10 ** (score - best) for score in scores) / len(scores))


def specimens(references: Sequence[Signature], *, all_signatures: bool) -> list[Signature]:
    """The signatures in new references. A picture must hold only one, unless all are wanted."""
    chosen: list[Signature] = []
    for number, reference in enumerate(references, 1):
        found, name = candidates(reference), reference.source or f"reference {number}"
        if len(found) == 1:
            chosen.append(found[0].signature)
        elif all_signatures:
            chosen += [_named(each, f"{name} ({_place(each)})") for each in found]
        else:
            places = ", ".join(f"({_place(each)})" for each in found[:_MOST_LISTED])
            places += " and more" * (len(found) > _MOST_LISTED)
            raise EnrolmentError(
                f"holds {len(found)} signatures, not one: {places}"
                "; to say which are the signer's, give `crop` or `page` or `all_signatures`",
                source=name,
            )
    return chosen


def _place(candidate: Candidate) -> str:
    return f"page {candidate.page} at {','.join(map(str, candidate.box or ()))}"


def _named(candidate: Candidate, name: str) -> Signature:
    signature = copy.copy(candidate.signature)
    vars(signature)["source"] = name
    return signature
