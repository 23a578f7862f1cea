"""A signature as the store holds it: a PNG, or a line of JSON and then arrays of doubles."""

import json

import numpy as np

from paraph.formats.hints import Hints
from paraph.formats.recognition import is_image
from paraph.signature import CHANNELS, Scan, Signature, Trajectory
from paraph.signature.scan import png


def pack(signature: Signature) -> bytes:
    if isinstance(signature, Scan):
        return png(signature.pixels)
    held = [name for name in CHANNELS if getattr(signature, name) is not None]
    heading = json.dumps({"channels": held, "device": signature.device})
    values = np.array([getattr(signature, name) for name in held], "<f8")
    return heading.encode() + b"\n" + values.tobytes()


def unpack(packed: bytes) -> Signature:
    if is_image(packed):
        from paraph.formats import images  # pen signatures need not wait for Pillow

        return images.loads(packed, None, Hints())
    line, _, body = packed.partition(b"\n")
    heading = json.loads(line)
    values = np.frombuffer(body, "<f8").reshape(len(heading["channels"]), -1)
    return Trajectory(
        **dict(zip(heading["channels"], values, strict=True)), device=heading["device"]
    )
