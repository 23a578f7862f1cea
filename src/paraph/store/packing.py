"""A signature as the store holds it: a PNG, or a line of JSON and then arrays of doubles."""

import hashlib
import json
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from paraph import scans
from paraph.formats.hints import Hints
from paraph.formats.recognition import is_image
from paraph.signature import CHANNELS, Scan, Signature, Trajectory
from paraph.signature.scan import Handwriting, png

# Only the store's own PNGs are trusted to say that they need no lifting.
_LIFTED = b"paraph handwriting"
# A signature that spans less of its picture is on a page, whose text the store must not keep.
_CLOSE_UP = 0.3


def as_kept(reference: Signature) -> Signature:
    """A close-up as it was given, for later models to read anew; of a page, the ink alone."""
    if not isinstance(reference, Scan) or len(found := scans.signatures_in(reference)) != 1:
        return reference
    left, top, right, bottom = found[0].box
    spans = max(right - left, bottom - top) / max(next(reference.pages()).image.size)
    return reference if reference.page_count == 1 and spans >= _CLOSE_UP else found[0].signature


def query_bytes(query: Signature) -> bytes:
    """Differs between queries that differ, on any page."""
    later = islice(query.pages(), 1, None) if isinstance(query, Scan) else ()
    return pack(query) + b"".join(hashlib.sha256(page.image.tobytes()).digest() for page in later)


def pack(signature: Signature) -> bytes:
    if isinstance(signature, Scan):
        # Readers of PNG ignore what follows its end.
        return png(next(signature.pages()).image) + _LIFTED * isinstance(signature, Handwriting)
    held = [name for name in CHANNELS if getattr(signature, name) is not None]
    heading = json.dumps({"channels": held, "device": signature.device})
    values = np.array([getattr(signature, name) for name in held], "<f8")
    return heading.encode() + b"\n" + values.tobytes()


def kind_of_packed(packed: bytes) -> str:
    return Scan.kind if is_image(packed) else Trajectory.kind


def traced(reference: Signature) -> bytes | None:
    """A scan's traced strokes, which take far longer to find than to read back."""
    if not isinstance(reference, Scan):
        return None
    places, axes, weights, *sizes = scans.skeleton.tracing_of(reference)
    columns: list[ArrayLike] = [sizes, places.real, places.imag, axes.real, axes.imag, weights]
    return scans.skeleton.tracer_version() + np.concatenate(columns).astype("<f8").tobytes()


def is_current(tracing: bytes | None) -> bool:
    """Whether today's networks and rules made it."""
    return tracing is not None and tracing.startswith(scans.skeleton.tracer_version())


def unpack(packed: bytes, tracing: bytes | None = None, source: str | None = None) -> Signature:
    """Only for what `pack` gave, as a movement is not checked again."""
    if is_image(packed):
        from paraph.formats import images  # pen signatures need not wait for Pillow

        scan: Scan = images.ImageFile(packed, source, Hints())
        scan = Handwriting(scan.pixels, source=source) if packed.endswith(_LIFTED) else scan
        if tracing and is_current(tracing):
            values = np.frombuffer(tracing.removeprefix(scans.skeleton.tracer_version()), "<f8")
            x, y, across, up, weights = values[3:].reshape(5, -1)
            places, axes = x + 1j * y, across + 1j * up
            scans.skeleton.know_tracing(
                scan, places, axes, weights.astype("f"), *values[:3].tolist()
            )
        return scan
    line, _, body = packed.partition(b"\n")
    heading = json.loads(line)
    values = np.frombuffer(body, "<f8").reshape(len(heading["channels"]), -1)
    arrays = dict(zip(heading["channels"], values, strict=True))
    arrays["pen_down"] = np.frombuffer((arrays["pen_down"] > 0).tobytes(), np.bool_)
    return Trajectory._unchecked(arrays, heading["device"], source)
