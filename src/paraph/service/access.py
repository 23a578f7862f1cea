"""Who is calling, and what each route asks of them and of their request."""

import hmac
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from paraph.limits import MAX_BODY_BYTES
from paraph.service.load import USUAL_BODY_BYTES, Load
from paraph.store import Link, Store
from paraph.store.api_keys import FIRST_KEY, ROLES, Role
from paraph.store.links import TOKEN_PREFIX
from paraph.store.schema import DEFAULT_TENANT

Result = TypeVar("Result")

_SMALL_BODY_BYTES = 16 * 2**10
NO_KEY = "give the API key, as Authorization: Bearer KEY"
NO_LINK = "this signing link is not valid, or has expired"


@dataclass(frozen=True)
class Access:
    """The `store` shows the caller's tenant alone. A signing `link` has no `role`."""

    store: Store
    role: Role | None
    link: Link | None = None


class Callers:
    def __init__(self, store: Store, first_key: str, load: Load) -> None:
        self._store, self._first_key, self._load = store, first_key.encode(), load
        self._first = Access(store.for_tenant(DEFAULT_TENANT, key_name=FIRST_KEY), "administer")

    async def identify(self, secret: str) -> Access | None:
        """The store is asked each time, so that revoking a key counts at once in every worker."""
        if hmac.compare_digest(secret.encode("latin-1"), self._first_key):
            return self._first
        return await self._load.quickly(lambda: self._look_up(secret)) if secret else None

    def _look_up(self, secret: str) -> Access | None:
        if secret.startswith(TOKEN_PREFIX):
            if (link := self._store.links.identify(secret)) is None:
                return None
            tenant, key_name = link.caller
            return Access(self._store.for_tenant(tenant, key_name=key_name), None, link)
        if (key := self._store.api_keys.identify(secret)) is None:
            return None
        return Access(self._store.for_tenant(key.tenant, key_name=key.name), key.role)


def needs(
    role: Role | Literal["link", "nothing"], body: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A route's `openapi_extra`, from which `Route` also takes the role. `body` is its OpenAPI."""
    scheme: list[Any] = [] if role == "nothing" else [{"link" if role == "link" else "key": []}]
    return {"x-role": role, "security": scheme} | (body or {})


def access_of(request: Request) -> Access:
    found: Access = request.scope["paraph.access"]
    return found


def store_of(request: Request) -> Store:
    return access_of(request).store


def require_role(request: Request, needed: Role) -> None:
    if (role := access_of(request).role) is None:
        raise HTTPException(401, NO_KEY, {"WWW-Authenticate": "Bearer"})
    if ROLES.index(role) < ROLES.index(needed):
        raise HTTPException(403, f"this needs a key that may {needed}, and yours may only {role}")


async def ask(request: Request, work: Callable[[Store], Result]) -> Result:
    """Run quick work on the caller's store."""
    load: Load = request.app.state.load
    return await load.quickly(lambda: work(store_of(request)))


def parameters_of(request: Request) -> list[str]:
    """The query parameters of the route that was asked."""
    route = request.scope.get("route")
    found: list[str] = request.app.state.parameters.get(getattr(route, "name", None), [])
    return found


class Route(APIRoute):
    """Checks the role and the parameters before any of the body is read, and bounds the body."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle, extra = super().get_route_handler(), self.openapi_extra or {}
        role, limit = extra["x-role"], _SMALL_BODY_BYTES if self.body_field else 0
        if "requestBody" in extra:
            limit = USUAL_BODY_BYTES if role == "link" else MAX_BODY_BYTES

        async def checked(request: Request) -> Response:
            if role in ROLES:
                require_role(request, role)
            elif role == "link" and access_of(request).link is None:
                raise HTTPException(401, NO_LINK, {"WWW-Authenticate": "Bearer"})
            # One that was ignored could turn the removal of a reference into that of a signer.
            for name in request.query_params:
                if name not in (known := parameters_of(request)):
                    offered = f"it takes {', '.join(known)}" if known else "it takes none"
                    raise HTTPException(
                        422, f"{name[:40]!a} is no parameter of this request; {offered}"
                    )
            async with request.app.state.load.receiving(request, limit) as body:

                async def again() -> Message:
                    return {"type": "http.request", "body": body}

                return await handle(Request(request.scope, again))

        return checked
