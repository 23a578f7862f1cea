"""`paraph.find`: the signatures in a file."""

from numbers import Real
from typing import Any

from paraph.errors import ArgumentError
from paraph.formats.reading import Readable, read
from paraph.scans.finding import CONFIDENT, Found, find_in
from paraph.signature import Scan, Signature, all_of


def find(
    document: Readable | Signature, *, min_confidence: float = CONFIDENT, **hints: Any
) -> list[Found]:
    """Find every signature in a picture or a document.

    Parameters
    ----------
    document
        A `Scan`, or a picture or PDF in any form that `read` takes.
    min_confidence
        From 0.05 to 1. A lower one misses fewer signatures, and takes more marks for one.
    **hints
        The keywords of `read`, such as `page` and `crop`.

    Returns
    -------
    list of Found
        Page by page, from top to bottom. It is empty if nothing is signed.

    Examples
    --------
    >>> import paraph
    >>> page = paraph.synthetic_page([paraph.SyntheticSigner(1).genuine(0)])
    >>> [found.page for found in paraph.find(page)]
    [1]
    """
    if not (isinstance(min_confidence, Real) and 0 <= min_confidence <= 1):
        raise ArgumentError("the least confidence must be a number from 0 to 1")
    if isinstance(document, Signature) and hints:
        raise ArgumentError("the options for reading apply to a file, not to what was read from it")
    given = document if isinstance(document, Signature) else read(document, **hints)
    return find_in(all_of(Scan, [given], "finding")[0], min_confidence)
