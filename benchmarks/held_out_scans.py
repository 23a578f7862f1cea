"""Models for scans, each trained without the corpus that it judges.

All share one projection, fitted on drawn pen corpora alone, so that the evidence is gathered once.
"""

from dataclasses import replace
from functools import cache

from held_out import JAPANESE, SIGCOMP, TASK_1, TASK_2, kept
from timing import load

import paraph
from paraph.training import scan_model
from paraph.training.pages.split import is_kept_writer

CEDAR, OFFLINE = "cedar-writers-1-30", "sigcomp2009-offline"
SSBI, BENGALI = "ssbi", "bhsig260-bengali-21"
SCANNED = (CEDAR, OFFLINE, SSBI, BENGALI)
DPI = {CEDAR: 300, OFFLINE: 600}


@cache
def corpus(name: str) -> paraph.Corpus:
    """Of scans, only the writers whom the networks for documents have not seen."""
    whole = load(name)
    if name not in SCANNED:
        return whole
    return replace(whole, writers=[w for w in whole.writers if is_kept_writer(whole.name, w)])


def left_out(name: str) -> paraph.ScanModel:
    return _models()[name]


@cache
def _models() -> dict[str, paraph.ScanModel]:
    folders = ("scans", "methods/learned/scan", "training")
    paths = {name: kept(f"without-{name}.npz", *folders) for name in SCANNED}
    if not all(path.exists() for path in paths.values()):
        drawn = [load(name) for name in (TASK_1, TASK_2, JAPANESE)]
        projection = scan_model.fit_projection(scan_model.scan_subjects(drawn))
        people = scan_model.scan_subjects([*map(load, (*SCANNED, SIGCOMP)), *drawn])
        subjects = people + scan_model.with_other_inks(people, seed=0)
        trials = scan_model.rehearse(subjects, scan_model.fit_matcher(people, projection), seed=0)
        for name, path in paths.items():
            seen = [n for n, each in enumerate(subjects) if each.corpus != load(name).name]
            rest, rehearsed = ([each[n] for n in seen] for each in (subjects, trials))
            matcher = scan_model.fit_matcher([s for s in rest if not s.is_redrawn], projection)
            calibration = scan_model.fit_calibration(rest, rehearsed, None)
            paraph.ScanModel(matcher, calibration, ()).save(path)
    return {name: paraph.ScanModel.load(path) for name, path in paths.items()}
