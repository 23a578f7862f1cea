"""Models for scans that have not seen the writers whom they judge.

All share one projection, fitted on drawn pen corpora alone, so that the evidence is gathered once.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from held_out import JAPANESE, SIGCOMP, TASK_1, TASK_2, kept
from timing import load

import paraph
from paraph.training import scan_model

CEDAR, OFFLINE = "cedar-writers-1-30", "sigcomp2009-offline"
DPI = {CEDAR: 300, OFFLINE: 600}
_FOLDS = 3


@cache
def corpus(name: str) -> paraph.Corpus:
    """Of SigComp2009 off-line only the forged writers, as the networks learned from the rest."""
    whole = load(name)
    if name in (OFFLINE, "ssbi"):
        return replace(whole, writers=[writer for writer in whole.writers if writer.forged])
    return whole


class HeldOut:
    """Judges each writer by a model without their third of the writers, or without their corpus."""

    name, calibrated = "default", True

    def __init__(self, *, whole_corpus: bool) -> None:
        self._models = {}
        for name in DPI:
            for fold in range(_FOLDS):
                model = _models()[f"without-{name}" if whole_corpus else f"fold-{fold}"]
                self._models |= {s.source: model for w in _third(name, fold) for s in w.genuine}

    def model_for(self, scan: paraph.Scan) -> paraph.ScanModel:
        return self._models[scan.source]

    def enroll(self, references, **more):
        return self.model_for(references[0]).enroll(references, **more)


def _third(name: str, fold: int) -> list[paraph.Writer]:
    return sorted(corpus(name).writers, key=lambda writer: not writer.forged)[fold::_FOLDS]


@cache
def _models() -> dict[str, paraph.ScanModel]:
    tested = {f"without-{name}": corpus(name).writers for name in DPI}
    tested |= {f"fold-{f}": [w for name in DPI for w in _third(name, f)] for f in range(_FOLDS)}
    paths = {label: kept(f"{label}.npz", "scans", "methods/learned/scan") for label in tested}
    if not all(path.exists() for path in paths.values()):
        drawn = [corpus(name) for name in (TASK_1, TASK_2, JAPANESE)]
        projection = scan_model.fit_projection(scan_model.scan_subjects(drawn))
        subjects = scan_model.scan_subjects([*map(corpus, (*DPI, SIGCOMP)), *drawn])
        trials = scan_model.rehearse(subjects, scan_model.fit_matcher(subjects, projection), seed=0)
        for label, writers in tested.items():
            unseen = {signature for writer in writers for signature in writer.genuine}
            seen = np.flatnonzero([subject.genuine[0] not in unseen for subject in subjects])
            rest, rehearsed = ([each[n] for n in seen] for each in (subjects, trials))
            calibration = scan_model.fit_calibration(rest, rehearsed, None)
            paraph.ScanModel(scan_model.fit_matcher(rest, projection), calibration, ()).save(
                paths[label]
            )
    return {label: paraph.ScanModel.load(path) for label, path in paths.items()}
