"""A real Chromium. Set PARAPH_SCREENSHOTS to a folder to keep pictures of the pages."""

import os
import time

import pytest
from playwright.sync_api import sync_playwright

from paraph.formats.paraph_json import to_document

_PHONE = {"device_scale_factor": 2, "has_touch": True, "is_mobile": True}
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 720}, **_PHONE},
    "sideways": {"viewport": {"width": 844, "height": 390}, **_PHONE},
}


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright, program):
    return playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-quic"])


@pytest.fixture
def visit(browser, service):
    """Opens a page, which must raise no error and load nothing from elsewhere."""
    pages, faults = [], []

    def open_page(url, screen="desktop", theme="light", own=()):
        pages.append(page := browser.new_context(**SCREENS[screen], color_scheme=theme).new_page())
        allowed = (service["url"], "data:", "blob:", *own)
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on("request", lambda asked: asked.url.startswith(allowed) or faults.append(asked.url))
        if url is not None:
            page.goto(url if "://" in url else service["url"] + url)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def ann(admin, references):
    """Enrols her, with position and time alone, and gives a client of her tenant."""
    plain = [
        {k: v for k, v in to_document(s).items() if k not in ("pressure", "azimuth", "altitude")}
        for s in references
    ]
    assert admin.put("/v1/signers/ann", json={"references": plain}).is_success
    return admin


@pytest.fixture
def draw():
    def strokes_on_pad(page, signature, pointer="mouse", strokes=slice(None), palm=None):
        """With the browser's own input, stamped with the signature's times."""
        pad, session, now = (
            page.locator("paraph-pad"),
            page.context.new_cdp_session(page),
            time.time(),
        )
        pad.scroll_into_view_if_needed()
        box = pad.bounding_box()
        origin = complex(box["x"] + box["width"] / 6, box["y"] + box["height"] / 2)
        places = (signature.x - 1j * signature.y) * box["width"] / 130 + origin
        resting = [palm | {"id": 9}] if palm else []
        if palm:
            session.send(
                "Input.dispatchTouchEvent",
                {"type": "touchStart", "touchPoints": resting, "timestamp": now - 0.1},
            )
        for stroke in signature.strokes[strokes]:
            points = [*stroke[::3], stroke[-1]]
            for n, phase in zip(points, [0, *[1] * (len(points) - 2), 2], strict=True):
                at, stamp = (
                    {"x": places[n].real, "y": places[n].imag},
                    {"timestamp": now + signature.t[n]},
                )
                if pointer == "touch":
                    kind, finger = ("touchStart", "touchMove", "touchEnd")[phase], [at | {"id": 1}]
                    touches = finger if phase == 2 and palm else (resting + finger) * (phase < 2)
                    session.send(
                        "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, **stamp}
                    )
                    continue
                kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
                event = {
                    "type": kind,
                    "button": "left",
                    "buttons": int(phase < 2),
                    "pointerType": pointer,
                }
                held = {
                    "force": min(signature.pressure[n], 1),
                    "tiltX": 20 + int(n) // 30,
                    "tiltY": 15,
                }
                session.send(
                    "Input.dispatchMouseEvent",
                    event | at | stamp | (held if pointer == "pen" else {}),
                )

    return strokes_on_pad


@pytest.fixture
def keep_picture():
    def keep(page, name):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("PARAPH_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}.png")

    return keep


@pytest.fixture
def lose_one_reply():
    def lose(page, pattern):
        """The service gets the request, and the browser gets a network error."""
        page.route(pattern, lambda route: (route.fetch(), route.abort()), times=1)

    return lose
