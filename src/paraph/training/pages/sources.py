"""Reads all that training pages are composed from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from paraph._support.arrays import Floats
from paraph.errors import file_errors
from paraph.evaluation.archive import Archive, open_archive
from paraph.evaluation.coco import LabelledPage, label_files, labelled_pages
from paraph.evaluation.corpus import read_corpus
from paraph.signature import Signature
from paraph.simulation.signers import SyntheticSigner
from paraph.training.pages.drawing import Picture, Random, scaled
from paraph.training.pages.handwriting import Writers, ink_of
from paraph.training.pages.printing import Press
from paraph.training.pages.split import is_kept_font, is_kept_writer, split_pages
from paraph.verification.guards import objection

_KEPT_LENGTH = 1300
_MOST_OF_A_WRITER = 12
# Of SSBI's ten blank cheques, the first six are learned from.
LEARNED_CHEQUES = 6


class Page(NamedTuple):
    """Colours as bytes, and the boxes of its signatures or its fields."""

    colours: Picture
    boxes: Floats
    fields: Floats = np.empty((0, 4))


class Sources(NamedTuple):
    """`letters` has a list for each labelled set. `notes` is handwriting that is no signature."""

    writers: Writers
    press: Press
    letters: list[list[Page]]
    cheques: list[Page]
    notes: list[Picture]


def read_sources(
    corpora: Sequence[Path], labelled: Sequence[Path], cheques: Path, fonts: Path, random: Random
) -> Sources:
    synthetic = [SyntheticSigner(seed).genuine(0) for seed in range(1000, 1300)]
    files = sorted(file for file in fonts.rglob("*.[ot]t[fc]") if not is_kept_font(file))
    blanks, notes = read_cheques(cheques)
    return Sources(
        Writers([synthetic, *filter(None, map(_signatures, corpora))]),
        Press(files, random),
        list(map(_letters, labelled)),
        blanks[:LEARNED_CHEQUES],
        notes,
    )


def read_cheques(path: Path) -> tuple[list[Page], list[Picture]]:
    """SSBI's blank cheques with their fields, and its handwritten names, amounts and dates."""
    with file_errors(str(path)), open_archive(path) as archive:
        labels = {Path(each).parent.name: each for each in label_files(archive)}
        signing, every = (labelled_pages(archive, labels["checks"], word) for word in ("sig", ""))
        blanks = []
        for page, whole in zip(signing, every, strict=True):
            colours, boxes, _ = _page(archive, whole)
            is_signing = np.array([label in page.labels for label in whole.labels])
            blanks.append(Page(colours, boxes[is_signing], boxes[~is_signing]))
        sheet, boxes, _ = _page(archive, labelled_pages(archive, labels["dummy_text"], "")[0], 2200)
    grey = cv2.cvtColor(sheet, cv2.COLOR_RGB2GRAY)
    return blanks, [ink_of(grey[t:b, left:r]) for left, t, r, b in boxes.astype(int)]


def _signatures(path: Path) -> list[Signature]:
    corpus = read_corpus(path)
    writers = [writer for writer in corpus.writers if not is_kept_writer(corpus.name, writer)]
    chosen = [each for writer in writers for each in writer.genuine[::-1][:_MOST_OF_A_WRITER]]
    return [each for each in chosen if each.kind == "scan" or not objection(each)]


def _letters(path: Path) -> list[Page]:
    with file_errors(str(path)), open_archive(path) as archive:
        pages = [page for each in label_files(archive) for page in labelled_pages(archive, each)]
        return [_page(archive, page) for page in split_pages(pages)[0]]


def _page(archive: Archive, page: LabelledPage, length: int = _KEPT_LENGTH) -> Page:
    with archive.open(page.path) as stream, Image.open(stream) as image:
        colours = np.asarray(image.convert("RGB"))
    zoom = min(length / max(colours.shape), 1)
    return Page(scaled(colours, zoom), page.boxes * zoom)
