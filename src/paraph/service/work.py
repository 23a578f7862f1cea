"""Estimates a request's work from its signatures, before any is decoded or compared."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from fastapi import HTTPException, Request

from paraph.formats.hints import Hints
from paraph.formats.images import ImageFile
from paraph.service.bodies import REFERENCES, Part, parts_of
from paraph.service.load import Load
from paraph.signature import Signature, Trajectory

Result = TypeVar("Result")

# All in seconds of one core, roughly, as measured on a server of 2024.
_QUICK, _MOST_WITH_REFERENCES, _MOST = 0.15, 8.0, 30.0
_A_PAGE, _A_MEGAPIXEL = 0.08, 0.02
_A_MOVEMENT, _A_POINT, _A_SECOND_OF_SIGNING, _LONGEST_COMPARED = 0.002, 1e-6, 0.001, 30
# A reference is also checked against the others, and stored.
_AS_A_REFERENCE = 1.6
# Reading a larger body than this is itself slow work.
_QUICK_BYTES, _A_LARGE_BODY, _A_BYTE = 256 * 2**10, 0.5, 1e-7


class _TooMuchError(Exception):
    """Its argument is the seconds that all of the request would take."""


def seconds_for(signature: Signature) -> float:
    if isinstance(signature, Trajectory):
        span = _LONGEST_COMPARED if signature.t is None else signature.t[-1] - signature.t[0]
        signing = _A_SECOND_OF_SIGNING * min(span, _LONGEST_COMPARED)
        return _A_MOVEMENT + _A_POINT * len(signature) + float(signing)
    assert isinstance(signature, ImageFile)
    return _A_PAGE * signature.page_count + _A_MEGAPIXEL * signature.pixel_count / 1e6


async def with_signatures(
    request: Request, fields: Sequence[str], hints: Hints, work: Callable[..., Result]
) -> Result:
    """Run `work` on each field's signature, or its list if it is the references."""
    data, kind = await request.body(), request.headers.get("content-type", "")
    load: Load = request.app.state.load

    def attempt(most: float) -> Result:
        read = _read_within(parts_of(data, kind, fields, hints), most)
        return work(*(read[each] if each == REFERENCES else read[each][0] for each in fields))

    seconds = _A_LARGE_BODY + _A_BYTE * len(data)
    most = _MOST_WITH_REFERENCES if REFERENCES in fields else _MOST
    try:
        if len(data) <= _QUICK_BYTES:
            return await load.quickly(partial(attempt, _QUICK))
    except _TooMuchError as error:
        seconds = min(error.args[0], most)
    try:
        return await load.slowly(partial(attempt, most), seconds)
    except _TooMuchError:
        remedy = (
            "send fewer references, and add the rest" if REFERENCES in fields else "give `page`"
        )
        raise HTTPException(413, f"this is too much work for one request; {remedy}") from None


def _read_within(parts: Sequence[Part], most: float) -> dict[str, list[Signature]]:
    read: dict[str, list[Signature]] = {}
    began, ahead = time.thread_time(), 0.0
    for count, part in enumerate(parts, 1):
        read.setdefault(part.field, []).append(signature := part.read())
        ahead += seconds_for(signature) * (_AS_A_REFERENCE if part.field == REFERENCES else 1)
        if (seconds := ahead + time.thread_time() - began) > most:
            raise _TooMuchError(seconds * len(parts) / count)
    return read
