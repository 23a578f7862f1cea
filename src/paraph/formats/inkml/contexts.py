"""Which channels an InkML trace has, and in what units, by the context that it is in."""

import math
from datetime import UTC, datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from paraph.errors import FileError
from paraph.formats.columns import MILLIMETRES
from paraph.formats.hints import TIME_UNITS
from paraph.limits import MAX_NESTING

_MOST_CHANNELS = 32
_IN_OWN_UNITS = MILLIMETRES | {"himetric": 0.01, "rad": 180 / math.pi}


class Channel(NamedTuple):
    """A value times `factor` is in millimetres, degrees or the `unit` of time."""

    name: str
    factor: float = 1.0
    unit: str = ""
    default: float = 0.0
    is_regular: bool = True
    respect_to: str | None = None


class Context(NamedTuple):
    channels: tuple[Channel, ...] = (Channel("X"), Channel("Y"))
    rate: float | None = None
    # The seconds of the timestamp from which the traces' offsets count.
    origin: float = 0.0


class Contexts:
    def __init__(self, root: Element) -> None:
        self._named = {element.get("id"): element for element in root.iter()}
        self._known: dict[tuple[Element, Context], Context] = {}

    def referred(self, element: Element, current: Context, depth: int = 0) -> Context:
        """The context that an element's `contextRef` names, or else the current one."""
        if element.get("contextRef") == "#DefaultContext":
            return Context()
        named = self._target(element, "contextRef")
        return current if named is None else self.changed(named, current, depth + 1)

    def changed(self, element: Element, current: Context, depth: int = 0) -> Context:
        """After a `context`, an `inkSource` or a `traceFormat`."""
        if depth > MAX_NESTING:
            raise FileError("the contexts refer to each other in a circle")
        if (element, current) not in self._known:
            self._known[element, current] = self._changed(element, current, depth)
        return self._known[element, current]

    def _changed(self, element: Element, current: Context, depth: int) -> Context:
        context, source = self.referred(element, current, depth), self._part(element, "inkSource")
        layout = self._part(element, "traceFormat")
        if (stamp := self._part(element, "timestamp")) is not None:
            context = context._replace(origin=self._seconds(stamp))
        if source is not None:
            layout = self._part(source, "traceFormat") if layout is None else layout
            if (rate := source.find("sampleRate")) is not None:
                context = context._replace(rate=number(rate, "value") or None)
        if layout is None:
            return context
        properties = () if source is None else source.iter("channelProperty")
        resolutions = {p.get("channel"): p for p in properties if p.get("name") == "resolution"}
        declared = list(layout.iter("channel"))
        if not 2 <= len(declared) <= _MOST_CHANNELS:
            raise FileError(f"a trace format must have 2 to {_MOST_CHANNELS} channels")
        channels = (_channel(c, resolutions.get(c.get("name")), c in layout) for c in declared)
        return context._replace(channels=tuple(channels))

    def start_of(self, trace: Element, context: Context) -> float:
        """The seconds from which a trace's times count."""
        clock = next((each for each in context.channels if each.name == "T"), None)
        if clock and clock.respect_to:
            stamp = self._named.get(clock.respect_to.removeprefix("#"))
            return 0.0 if stamp is None else self._seconds(stamp)
        stamp = self._target(trace, "timestampRef")
        origin = context.origin if stamp is None else self._seconds(stamp)
        return origin + number(trace, "timeOffset") / 1000

    def _seconds(self, stamp: Element, depth: int = 0) -> float:
        if depth > MAX_NESTING:
            raise FileError("the timestamps refer to each other in a circle")
        seconds = number(stamp, "time") / 1000
        if "time" not in stamp.attrib and (text := stamp.get("timeString")):
            try:
                moment = datetime.fromisoformat(text)
            except ValueError:
                raise FileError("the timeString of a timestamp is not ISO 8601") from None
            seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        elif (
            "time" not in stamp.attrib
            and (earlier := self._target(stamp, "timestampRef")) is not None
        ):
            seconds = self._seconds(earlier, depth + 1)
        return seconds + number(stamp, "timeOffset") / 1000

    def _part(self, element: Element, tag: str) -> Element | None:
        part = element if element.tag == tag else element.find(tag)
        return self._target(element, f"{tag}Ref") if part is None else part

    def _target(self, element: Element, attribute: str) -> Element | None:
        if (name := element.get(attribute, "#Default").removeprefix("#")).startswith("Default"):
            return self._named.get(name)
        if name not in self._named:
            raise FileError(f"a {attribute} names nothing in this file")
        return self._named[name]


def number(element: Element, attribute: str) -> float:
    text = element.get(attribute, "0")
    try:
        return float({"T": "1", "F": "0"}.get(text, text))
    except ValueError:
        raise FileError(f"the {attribute} of a {element.tag[:30]} is not a number") from None


def _channel(declared: Element, resolution: Element | None, is_regular: bool) -> Channel:
    name, unit, factor = declared.get("name", "").upper(), declared.get("units", ""), 1.0
    if resolution is not None and (steps := number(resolution, "value")) > 0:
        given = resolution.get("units", "")
        # Only steps a unit, such as 1/cm, say what the values count.
        if given.startswith("1/"):
            unit, factor = given.removeprefix("1/"), 1 / steps
    if name == "T" and unit not in ("", *TIME_UNITS):
        name = "time in an unknown unit"
    factor *= _IN_OWN_UNITS.get(unit, 1) * (-1 if declared.get("orientation") == "-ve" else 1)
    return Channel(
        name, factor, unit, number(declared, "default"), is_regular, declared.get("respectTo")
    )
