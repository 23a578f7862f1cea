"""The measured error rates that apply to a verdict, in words.

`measured.json` has the least and the greatest of the tables in docs/, by kind and by the number of
references. A test holds the two together.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from paraph.methods.registry import DefaultMethod
from paraph.verification.explanation import Explanation

_UNKNOWN = "None were measured for this model, threshold and kind of comparison."


def error_rates_for(why: Explanation) -> str:
    if why.signature is None or not why.verdict.judged:
        return "None apply, as the signature was not scored."
    kind, verdict = why.signature.kind, why.verdict
    shipped = DefaultMethod.model(kind)
    alike = [n for n, each in enumerate(why.references) if each.kind == kind]
    count = len(set(alike) - set(why.set_aside))
    is_usual = verdict.threshold == shipped.calibration.threshold and (
        kind == "scan" or "time" in verdict.channels
    )
    if not (count and is_usual and shipped.version in (why.model or "")):
        return _UNKNOWN
    measured = max(each for each in map(int, _table()[kind]) if each <= count)
    accepted, refused = (f"{low:g}% to {high:g}%" for low, high in _table()[kind][str(measured)])
    return (
        f"With {measured} reference{'s' * (measured > 1)}, on four public corpora that were each "
        f"left out of training, {accepted} of skilled forgeries were accepted, and {refused} of "
        "genuine signatures were not. Other signers and devices may differ."
    )


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_text())
    return table
