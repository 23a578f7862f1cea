"""The API keys of the caller's own tenant."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Request

from paraph.service import options, replies
from paraph.service.access import Route, access_of, ask, needs

router = APIRouter(prefix="/v1", route_class=Route, tags=["API keys"])


@router.post(
    "/keys", status_code=201, response_model=replies.MadeKey, openapi_extra=needs("administer")
)
async def make_key(request: Request, given: options.NewKey) -> Any:
    """Make a key for your own tenant. Only `paraph api-keys make` can make one for another."""
    return await ask(request, lambda store: store.api_keys.make(given.name, given.role))


@router.get("/me", response_model=replies.Caller, openapi_extra=needs("verify"))
async def get_own_key(request: Request) -> Any:
    """Give the name, role and tenant of the key that asks."""
    access = access_of(request)
    tenant, name = access.store.vault.caller
    return {"name": name, "role": access.role, "tenant": tenant}


@router.get("/keys", response_model=replies.Keys, openapi_extra=needs("administer"))
async def list_keys(request: Request) -> Any:
    return {"keys": await ask(request, lambda store: store.api_keys.all())}


@router.delete("/keys/{name}", status_code=204, openapi_extra=needs("administer"))
async def revoke_key(request: Request, name: Annotated[str, Path(examples=["shop"])]) -> None:
    """End a key, and the signing links that it made, at once."""
    await ask(request, lambda store: store.api_keys.revoke(name))
