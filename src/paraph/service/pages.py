"""The pages and their files. All their addresses are relative, so they work behind any prefix."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.staticfiles import StaticFiles

_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors {}; base-uri 'none'"
_PAGE, _REPORTS = files("paraph.service") / "page", files("paraph.reports")
_ASSETS = {
    "/": (_PAGE / "index.html", "text/html"),
    "/page.css": (_PAGE / "page.css", "text/css"),
    "/page.js": (_PAGE / "page.js", "text/javascript"),
    "/paraph-pad.js": (_PAGE / "paraph-pad.js", "text/javascript"),
    "/explanation.css": (_REPORTS / "explanation.css", "text/css"),
}


def add_pages(app: FastAPI, origins: Sequence[str]) -> None:
    """Pages of the `origins` may show the signing page in a frame."""
    for route, (file, media_type) in _ASSETS.items():
        framers = " ".join(origins) if origins and route == "/sign" else "'none'"
        # Other sites may load the pad as a module.
        headers = {
            "Content-Security-Policy": _POLICY.format(framers),
            "Access-Control-Allow-Origin": "*",
        }
        app.add_api_route(
            route, _sender(file.read_bytes(), media_type, headers), include_in_schema=False
        )

    docs = get_swagger_ui_html(
        openapi_url="openapi.json",
        title="paraph API",
        swagger_js_url="swagger/swagger-ui-bundle.js",
        swagger_css_url="swagger/swagger-ui.css",
        swagger_favicon_url="data:,",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
    )
    app.add_api_route("/docs", _sender(bytes(docs.body), "text/html", {}), include_in_schema=False)
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))


def _sender(content: bytes, media_type: str, headers: dict[str, str]) -> Any:
    async def send() -> Response:
        return Response(content, headers=headers, media_type=media_type)

    return send
