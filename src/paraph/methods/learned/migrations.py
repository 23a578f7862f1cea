"""Brings the contents of older model files up to date."""

from typing import Any

import numpy as np

# Version 1 left these to the source of its release. They must never change.
_COUNTS = np.array([1, 2, 3, 5, 8, 16])
_CALIBRATION = {
    "counts": _COUNTS,
    "trust": 0.7 * (_COUNTS - 1) / (_COUNTS + 1.5),
    "rates": (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    "threshold": 0.3,
    "reject_below": -1.0,
}
_MATCHERS: dict[str, dict[str, Any]] = {
    "pen": {
        "terms": (
            *("movement", "layout", "pressure pattern", "pressure change", "pressure level"),
            *("tilt", "nearest reference", "size", "foreign layout", "pauses"),
            "slowness of the signer",
        ),
        "settings.penalty": 0.05,
        "settings.sharpness": 8.0,
        "settings.reluctance_to_turn": 4.0,
        "settings.floors": (0.05, 0.03, 0.15, 0.18, 0.04, 0.025, 0.05),
        "settings.least_size_change": 0.05,
        "settings.most_for_pauses": 1.0,
        "settings.slowness_seen": (0.9, 2.2),
        "settings.foreign_layout": 0.45,
        "settings.layout_in_distance": 0.6,
        "settings.shrinkage": 0.5,
        "settings.most_pace": 1.3,
        "settings.intricacy": (3.5, 7.0),
        "settings.caution_for_marks": 8.5,
    },
    "scan": {
        "terms": ("strokes", "missing ink", "ink weight", "foreign shape"),
        "settings.tightness": (0.7, 3.0, 12.0, 30.0),
        "settings.sharpness": 12.0,
        "settings.reluctance_to_turn": 0.6,
        "settings.shrinkage": 0.4,
        "settings.floors": (0.2, 0.25, 0.08, 1.0),
        "settings.foreign_distance": 1.0,
    },
}


def _from_version_1(arrays: dict[str, Any]) -> dict[str, Any]:
    kind = str(arrays.get("kind", "pen"))
    return arrays | {"kind": kind} | _CALIBRATION | _MATCHERS[kind]


# Under these, ink weight always counts, and no score is weakened.
_SCANS_OF_VERSION_2 = {
    "scales": (0.03, 0.07, 0.17),
    "settings.same_instrument": 1000.0,
    "settings.usual_drift": 1000.0,
    "settings.caution_for_drift": 1.0,
    "settings.fine_radius": 1.0,
    "settings.caution_for_coarse": 1.0,
    "settings.leniency_for_coarse": 1.0,
}


def _from_version_2(arrays: dict[str, Any]) -> dict[str, Any]:
    cautions = {"cautions": np.zeros(np.shape(arrays["weights"])[:2])}
    return arrays | cautions | (_SCANS_OF_VERSION_2 if arrays["kind"] == "scan" else {})


def _from_version_3(arrays: dict[str, Any]) -> dict[str, Any]:
    return arrays | {"caution_for_plain": 0.0, "plain_from": 0.0}


# Each takes a file's arrays one version further, starting from 1.
MIGRATIONS = (_from_version_1, _from_version_2, _from_version_3)
