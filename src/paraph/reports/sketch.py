"""A signature with its signals, as lines in panels, which SVG, PNG and a terminal then draw."""

from typing import NamedTuple

import numpy as np

from paraph import scans
from paraph._support.arrays import Floats, Points
from paraph.errors import NoSignatureError, SignatureError
from paraph.ink.channels import channels_of
from paraph.ink.filters import VELOCITY, filtered
from paraph.ink.resampling import Samples
from paraph.ink.timing import RATE, visible_strokes
from paraph.signature import Scan, Signature, Trajectory
from paraph.signature.svg import fitted

_MOST_PANELS = 20


class Panel(NamedTuple):
    """`lines` have y up. A signal's fill any box, where ink keeps its proportions."""

    title: str
    lines: list[Points]
    is_signal: bool = False

    def placed(self, width: float, height: float) -> list[Points]:
        """In a box with y down."""
        if self.is_signal:
            return [line.real * width + 1j * height * (1 - line.imag) for line in self.lines]
        return fitted(self.lines, width, height)


def ink_of(signature: Signature) -> list[Points]:
    """The strokes, or for a scan a dot for each point that was taken as ink."""
    if isinstance(signature, Trajectory):
        places = signature.places
        return [places[stroke] for stroke in visible_strokes(signature)]
    if len(scans.tracing_of(signature).places) == 0:
        error = NoSignatureError if scans.flaws.absence(signature) else SignatureError
        raise error(scans.flaws.flaw(signature) or "", source=signature.source)
    return _dots(signature)


def _dots(scan: Scan) -> list[Points]:
    return list(scans.tracing_of(scan).places[:, None])


def panels(signature: Signature) -> list[Panel]:
    if isinstance(signature, Scan):
        if len(several := scans.signatures_in(signature)) > 1:
            return [
                Panel(
                    f"What was taken as ink on page {each.page} at {each.box}",
                    _dots(each.signature),
                )
                for each in several[:_MOST_PANELS]
            ]
        return [Panel("What was taken as ink", ink_of(signature))]
    found = [Panel("Ink", ink_of(signature))]
    if signature.pen_down.sum() < 2:
        return found
    samples, channels = Samples(signature), channels_of(signature)
    if channels.time:
        speed = np.abs(filtered(samples.x + 1j * samples.y, VELOCITY)) * RATE
        found.append(_signal("Speed", np.where(samples.contact, speed, 0)))
    if channels.pressure:
        found.append(_signal("Pressure", samples.pressure))
    if channels.tilt:
        found.append(_signal("Altitude", np.degrees(np.arccos(np.abs(samples.tilt).clip(0, 1)))))
        found.append(_signal("Azimuth", np.degrees(np.unwrap(np.angle(samples.tilt)))))
    return found


def facts(signature: Signature) -> dict[str, object]:
    """What the signature holds, without its values."""
    if isinstance(signature, Scan):
        width, height = next(signature.pages()).image.size
        found = scans.signatures_in(signature)
        return {
            "kind": signature.kind,
            "width": width,
            "height": height,
            "pages": signature.page_count,
            "signatures": len(found),
            "flaw": scans.flaws.flaw(signature) if len(found) < 2 else None,
        }
    channels, t = channels_of(signature), signature.t
    return {
        "kind": signature.kind,
        "points": len(signature),
        "strokes": len(visible_strokes(signature)),
        "seconds": round(float(np.ptp(t)), 3) if t is not None and channels.time else None,
        "channels": channels.names,
        "device": signature.device,
    }


def _signal(name: str, values: Floats) -> Panel:
    low, high = values.min(), values.max()
    line = np.linspace(0, 1, len(values)) + 1j * (values - low) / (high - low or 1)
    return Panel(f"{name}, from {low:.4g} to {high:.4g}", [line], is_signal=True)
