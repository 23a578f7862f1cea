"""A trajectory as InkML, with what was recorded in the air as pen-up traces."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from paraph.formats.inkml.reading import NAMES
from paraph.signature import Trajectory

_UNITS = {"T": "s", "OA": "deg", "OE": "deg"}
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def dumps(signature: Trajectory) -> str:
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    if signature.device:
        device = SubElement(root, "annotation", type="paraph:device")
        device.text = _NOT_IN_XML.sub("\ufffd", signature.device)
    layout, columns = SubElement(SubElement(root, "context"), "traceFormat"), []
    for name, channel in NAMES.items():
        if (values := getattr(signature, channel)) is not None:
            units = {"units": _UNITS[name]} if name in _UNITS else {}
            SubElement(layout, "channel", units, name=name, type="double")
            columns.append(-values if name == "Y" else values)
    table, down = np.transpose(columns), signature.pen_down
    for run in np.split(np.arange(len(down)), np.flatnonzero(np.diff(down)) + 1):
        trace = SubElement(root, "trace", type="penDown" if down[run[0]] else "penUp")
        trace.text = ", ".join(" ".join(map(repr, row)) for row in table[run].tolist())
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
