"""Synthetic signers and documents, for trying the console."""

from contextlib import suppress
from functools import cache
from typing import Any

from fastapi import APIRouter, Request

from paraph.errors import ConflictError
from paraph.ink.rendering import on_paper
from paraph.service import replies
from paraph.service.access import Route, needs, store_of
from paraph.signature import Signature
from paraph.signature.scan import data_url, png
from paraph.simulation.pages import synthetic_page
from paraph.simulation.signers import SyntheticSigner
from paraph.store import Store
from paraph.verification import Policy

router = APIRouter(prefix="/v1", route_class=Route, tags=["Trying it out"])

_ON_PAPER = "Synthetic Ann, on paper"
_SEEDS = {_ON_PAPER: 3, "Synthetic Bo, on paper": 5, "Synthetic Cy, by pen": 1}
# So that the queue has something in it, whatever the scores.
_ALWAYS_REVIEW = Policy(threshold=9, reject_below=-9)


@router.post("/demo", response_model=replies.Demo, openapi_extra=needs("administer"))
async def load_demo(request: Request) -> Any:
    """Enrol three synthetic signers with a case each, and give three synthetic contracts."""
    return await request.app.state.load.slowly(lambda: _load(store_of(request)), 3)


def _load(store: Store) -> dict[str, Any]:
    for number, (name, seed) in enumerate(_SEEDS.items(), 1):
        signer = SyntheticSigner(seed)
        questioned = signer.forgery(0) if number == 2 else signer.genuine(9)
        pens = [*map(signer.genuine, range(5)), questioned]
        signed: list[Signature] = [
            on_paper(each) if name.endswith("paper") else each for each in pens
        ]
        with suppress(ConflictError):  # loaded before
            store.enroll(name, signed[:-1])
            store.verify(
                name, signed[-1], policy=_ALWAYS_REVIEW, document=f"Synthetic order {number}"
            )
    return {"signers": list(_SEEDS), "documents": _documents()}


@cache
def _documents() -> list[dict[str, str]]:
    signer, other = SyntheticSigner(_SEEDS[_ON_PAPER]), SyntheticSigner(9).genuine(0)
    pages = {
        "A signed contract": synthetic_page([other, signer.genuine(5)]),
        "A forged contract": synthetic_page([other, signer.forgery(0)]),
        "An unsigned contract": synthetic_page(),
    }
    return [
        {"name": name, "signer": _ON_PAPER, "file": data_url(png(next(page.pages()).image))}
        for name, page in pages.items()
    ]
