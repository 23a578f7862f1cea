"""The routes. `/docs` lists them in this order, in which their examples also work."""

from fastapi import APIRouter

from paraph.service.problems import problems
from paraph.service.routes import audit, cases, demo, judging, keys, links, signers, watching

_UNDER_V1 = [signers.router, judging.router, links.router, links.signing, cases.router]
_UNDER_V1 += [audit.router, keys.router, demo.router, signers.removing, signers.deleting]
TAGS = [{"name": each.tags[0]} for each in (*_UNDER_V1, watching.router)]

api = APIRouter(responses=problems(400, 401, 403, 404, 408, 409, 413, 422, 503))
for _router in _UNDER_V1:
    api.include_router(_router)
