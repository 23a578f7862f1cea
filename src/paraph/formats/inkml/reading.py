"""Joins the traces of an InkML document into one trajectory."""

from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

import numpy as np

from paraph._support.arrays import Floats
from paraph.errors import FileError
from paraph.formats.hints import TIME_UNITS, Hints
from paraph.formats.inkml.contexts import Context, Contexts
from paraph.formats.inkml.traces import decode
from paraph.formats.strokes import numbered, pen_angles, require_points, with_lifts
from paraph.signature import Trajectory

_Channels = dict[str, Floats]

NAMES = {"X": "x", "Y": "y", "T": "t", "F": "pressure", "OA": "azimuth", "OE": "altitude"}
# Clocks of two traces may disagree by this much, and still be one clock.
_JITTER = 0.05


def from_root(root: Element, source: str | None, hints: Hints) -> Trajectory:
    contexts = Contexts(root)
    traces = list(_traces(root, Context(), contexts))
    for definitions in [] if traces else root.findall("definitions"):  # shown by trace views
        traces += _traces(definitions, Context(), contexts)
    require_points(sum((trace.text or "").count(",") + 1 for trace, _ in traces))

    parts, starts, strokes, stroke = [], [], [], 0
    for count, (trace, context) in enumerate(traces, 1):
        try:
            part = _channels(trace, context, hints)
        except FileError as error:
            raise FileError(f"trace {count}: {error.cause}") from None
        if len(part["x"]):
            starts.append(contexts.start_of(trace, context))
            stroke += trace.get("continuation") not in ("middle", "end")
            parts.append(part)
            strokes.append(stroke)
    numbers = np.array(strokes)[numbered([len(part["x"]) for part in parts])]
    shared = set.intersection(*map(set, parts))
    if "t" in shared:
        _put_on_one_clock([part["t"] for part in parts], starts)
    joined = {name: np.concatenate([part[name] for part in parts]) for name in shared}
    return with_lifts(joined, numbers, source, root.findtext("annotation[@type='paraph:device']"))


def _traces(
    parent: Element, context: Context, contexts: Contexts
) -> Iterator[tuple[Element, Context]]:
    for element in parent:
        if element.tag in ("context", "traceFormat", "inkSource"):
            context = contexts.changed(element, context)
        elif element.tag == "traceGroup":
            yield from _traces(element, contexts.referred(element, context), contexts)
        elif element.tag == "trace":
            yield element, contexts.referred(element, context)


def _channels(trace: Element, context: Context, hints: Hints) -> _Channels:
    declared = context.channels
    regular = sum(channel.is_regular for channel in declared)
    table = decode(trace.text or "", regular, [channel.default for channel in declared])
    values = {}
    for channel, column in zip(declared, table.T, strict=True):
        values[channel.name] = column * channel.factor
        if channel.name == "T":
            values["T"] /= TIME_UNITS[channel.unit or hints.time_unit or "ms"]
    if not {"X", "Y"} <= set(values):
        raise FileError("its format has no channels X and Y")
    part = {NAMES[name]: column for name, column in values.items() if name in NAMES}
    part["y"] = -part["y"]
    if "T" not in values and context.rate:
        part["t"] = np.arange(len(table)) / context.rate
    if "OA" not in values and "OTX" in values and "OTY" in values:
        part |= pen_angles(values["OTX"], values["OTY"])

    kind, contact = trace.get("type", "penDown"), values.get("S")
    if contact is None and kind == "indeterminate":
        contact = values.get("F")
    down = np.full(len(table), kind != "penUp") if contact is None else contact > 0
    return part | {"pen_down": down.astype(np.float64)}


def _put_on_one_clock(times: list[Floats], starts: list[float]) -> None:
    """By the standard, each trace's times count from its start. Many programs let them run on."""
    if all(b[0] > a[0] and b[0] > a[-1] - _JITTER for a, b in pairwise(times)):
        return
    clock = -np.inf
    for own, start in zip(times, starts, strict=True):
        own += start - starts[0]
        if own[0] < clock - (_JITTER if start > starts[0] else 0):
            own += clock - own[0]  # the pause before it was not recorded
        clock = own[-1]
