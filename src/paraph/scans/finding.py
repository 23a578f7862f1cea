"""Finds the signatures in a document, each as its handwriting alone."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from paraph._support.arrays import Floats
from paraph._support.caching import per_signature
from paraph.errors import FileError
from paraph.limits import MAX_SIGNATURES
from paraph.scans.cutting import CutOut, box_of_all_ink, cut_out
from paraph.scans.detection import Detection, areas, detect, overlaps, shared_areas
from paraph.signature.scan import Box, Handwriting, Page, Scan

CONFIDENT = 0.45
# A plainly written name looks like a note. The best find on a page counts from the first of these,
# and any from the second if it turns out to match the signer.
_BEST_ON_PAGE, _FAINT = 0.2, 0.1
# Of the picture's longer side; of the boxes' union; of the smaller box; and of all the ink.
_CLOSE_UP, _PART, _SHARED, _LONE_SHARE = 0.3, 0.4, 0.7, 0.6
# Of the picture's longer side; of two boxes' joint width; and of the larger one's area.
_FILLING, _WORD_GAP, _FLOURISH = 0.8, 0.13, 0.1
# Of the ink around a find; of the picture's longer side; and of the find's own sides.
_ALL_INK, _LEAST_WORD, _WIDER, _TALLER = 0.7, 0.2, 1.3, 2.5


@dataclass(frozen=True)
class Found:
    """A signature in a document.

    Attributes
    ----------
    page
        The page's number, from 1.
    box
        Left, top, right and bottom, in pixels of the upright page.
    confidence
        From 0 to 1.
    signature
        Its handwriting alone, on white.
    is_guess
        Whether it counts only for being the best on its page, and may be a note or a pattern.
    """

    page: int
    box: Box
    confidence: float
    signature: Scan = field(repr=False)
    is_guess: bool = False


def find_in(scan: Scan, least_confidence: float = CONFIDENT) -> list[Found]:
    """Page by page, from top to bottom."""
    found: list[Found] = []
    for page in scan.pages():
        found += _on_page(page, scan.source, least_confidence)
        if len(found) > MAX_SIGNATURES:
            cause = f"holds signatures past the limit of {MAX_SIGNATURES:,}; choose one with `page`"
            raise FileError(cause, source=scan.source)
    return found


def signatures_in(scan: Scan) -> list[Found]:
    """The same, remembered. Handwriting that was found before is not searched again."""
    if isinstance(scan, Handwriting):
        return [Found(1, (0, 0, scan.pixels.shape[1], scan.pixels.shape[0]), 1.0, scan)]
    return [each for each in _remembered(scan) if each.confidence >= CONFIDENT]


def faint_finds_in(scan: Scan) -> list[Found]:
    """Handwriting that may be a signature, or may be a note."""
    found = [] if isinstance(scan, Handwriting) else _remembered(scan)
    return [each for each in found if each.confidence < CONFIDENT]


def handwriting_of(scan: Scan) -> Scan | None:
    """The picture as one signature, however many were found on its first signed page."""
    found = signatures_in(scan)
    return _joined(scan) if len(found) > 1 else next((each.signature for each in found), None)


_remembered = per_signature(partial(find_in, least_confidence=_FAINT))


@per_signature
def _joined(scan: Scan) -> Scan | None:
    found = signatures_in(scan)
    page = next(page for page in scan.pages() if page.number == found[0].page)
    boxes = np.array([each.box for each in found if each.page == page.number], np.float64)
    cut = cut_out(page, page.from_file(_around(boxes)), scan.source, alone=True)
    return cut.signature if cut else None


def _on_page(page: Page, source: str | None, least_confidence: float) -> list[Found]:
    detections, cuts = _rejoined(detect(page.image), page.image.size), list[tuple[CutOut, float]]()
    rivals = sum(each.confidence >= CONFIDENT for each in detections[1:])
    is_guess = False
    for rank, (box, confidence) in enumerate(detections):
        spans = (box[2:] - box[:2]).max() / max(page.image.size)
        alone = bool(rank == rivals == 0 and spans > _CLOSE_UP)
        if is_raised := rank == 0 and _BEST_ON_PAGE < confidence < CONFIDENT:
            confidence = CONFIDENT
        if confidence >= least_confidence and (cut := cut_out(page, box, source, alone=alone)):
            # The finder boxes as people do, without flourishes. It may also have seen only a part.
            seen_whole = overlaps(box, cut.box[None])[0] > _PART or areas(cut.box) < areas(box)
            cut = cut._replace(box=box) if seen_whole else cut
            if not any(_is_part(cut.box, other.box) for other, _ in cuts):
                cuts.append((cut, confidence))
                is_guess |= is_raised and not (alone and cut.share >= _LONE_SHARE)
    if least_confidence <= CONFIDENT > max((confidence for _, confidence in cuts), default=0):
        cuts = _lone_writing(page, source) or cuts
    elif sum(confidence >= CONFIDENT for _, confidence in cuts) == 1:
        (best, confidence), *faint = cuts
        best = _with_its_row(page, source, best)
        cuts = [
            (best, confidence),
            *(each for each in faint if not _is_part(each[0].box, best.box)),
        ]
    found = [
        Found(page.number, page.to_file(cut.box), confidence, cut.signature, is_guess and not n)
        for n, (cut, confidence) in enumerate(cuts)
    ]
    return sorted(found, key=lambda each: each.box[1::-1])


def _rejoined(detections: list[Detection], size: tuple[int, int]) -> list[Detection]:
    """In a cut-out, two finds may be a first name and a surname, or a name and its flourish."""
    if sum(each.confidence >= CONFIDENT for each in detections) != 2:
        return detections
    boxes = np.array([each.box for each in detections[:2]])
    whole = _around(boxes)
    sides, whole_sides = boxes[:, 2:] - boxes[:, :2], whole[2:] - whole[:2]
    across, down = whole_sides - sides.sum(axis=0)
    are_words = across < _WORD_GAP * whole_sides[0] and -down > sides[:, 1].min() / 2
    is_flourish = areas(boxes).min() < _FLOURISH * areas(boxes).max()
    if whole_sides.max() > _FILLING * max(size) and (are_words or is_flourish):
        return [Detection(whole, detections[0].confidence)]
    return detections


def _with_its_row(page: Page, source: str | None, cut: CutOut) -> CutOut:
    """The finder may box only one word of a name. In a cut-out, the rest of its row belongs too."""
    left, top, right, bottom = cut.box
    is_clean = cut.share > _ALL_INK and right - left > _LEAST_WORD * max(page.image.size)
    if is_clean and (ink := box_of_all_ink(page)) is not None:
        wider, taller = (ink[2:] - ink[:2]) / [right - left, bottom - top]
        row = np.array([ink[0], top, ink[2], bottom])
        if (
            wider > _WIDER
            and taller < _TALLER
            and (whole := cut_out(page, row, source, alone=True))
        ):
            return whole if whole.share > _ALL_INK else cut
    return cut


def _around(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _is_part(box: Floats, other: Floats) -> bool:
    return bool(shared_areas(box, other[None])[0] > _SHARED * min(areas(box), areas(other)))


def _lone_writing(page: Page, source: str | None) -> list[tuple[CutOut, float]]:
    """Handwriting that has a picture to itself was meant as a signature, however unlike one."""
    box = box_of_all_ink(page)
    cut = None if box is None else cut_out(page, box, source, alone=True)
    return [(cut, CONFIDENT)] if cut and cut.share >= _LONE_SHARE else []
