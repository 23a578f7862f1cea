"""What the networks may learn from. The rest is kept to measure them on."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from paraph.evaluation.coco import LabelledPage
from paraph.evaluation.corpus import Writer

_ONE_IN = 4
_KEPT_FONTS = re.compile("Caladea|Carlito|EBGaramond|Kaushan|Thai|Hebrew|URWGothic|Oxygen")


def split_pages(pages: Sequence[LabelledPage]) -> tuple[list[LabelledPage], list[LabelledPage]]:
    """Those to learn from and those kept back. They share no known signer, and no document."""
    sides: dict[str, set[bool]] = {}
    for page in pages:
        signers = [label.get("attributes", {}).get("signer") for label in page.labels]
        known = sides.setdefault(_document(page), set())
        known.update(int(signer) % _ONE_IN == 0 for signer in signers if signer)
    for document, known in sides.items():
        if not known:
            known.add(zlib.crc32(document.encode()) % _ONE_IN == 0)
    learned, kept = ([p for p in pages if sides[_document(p)] == {side}] for side in (False, True))
    return learned, kept


def is_kept_writer(corpus: str, writer: Writer) -> bool:
    """Error rates on scans are measured on these: the forged writers, or two in three."""
    if corpus == "bhsig260":
        return int(writer.name) % 3 > 0
    return bool(writer.forged) and corpus in ("cedar", "sigcomp2009-offline", "ssbi")


def is_kept_font(file: Path) -> bool:
    return bool(_KEPT_FONTS.search(file.name))


def _document(page: LabelledPage) -> str:
    """Tobacco800 numbers the pages of a document after its digest."""
    return re.sub(r"(?<=[0-9a-f]{32})_\d+", "", Path(page.path).name)
