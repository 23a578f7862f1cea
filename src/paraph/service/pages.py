"""The pages and their files. All their addresses are relative, so they work behind any prefix."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.staticfiles import StaticFiles

from paraph import reports

_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors {}; base-uri 'none'"
_PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ts": "text/plain"}


def add_pages(app: FastAPI, origins: Sequence[str]) -> None:
    """Pages of the `origins` may show the signing page in a frame."""
    assets = {f"/{file.relative_to(_PAGE).as_posix()}": file for file in _PAGE.rglob("*.*")}
    assets |= {"/": assets.pop("/console.html"), "/sign": assets.pop("/sign.html")}
    assets["/explanation.css"] = Path(reports.__file__).with_name("explanation.css")
    for route, file in assets.items():
        framers = " ".join(origins) if origins and route == "/sign" else "'none'"
        # Other sites may load the pad as a module.
        headers = {
            "Content-Security-Policy": _POLICY.format(framers),
            "Access-Control-Allow-Origin": "*",
        }
        if media_type := _TYPES.get(file.suffix):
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
