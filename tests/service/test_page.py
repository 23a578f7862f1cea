"""The page in a real Chromium. Set PARAPH_SCREENSHOTS to a folder to keep pictures of it."""

import os
import shutil
import time

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import paraph

DESKTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 560},
    "device_scale_factor": 3,
    "has_touch": True,
    "is_mobile": True,
}


@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser, service):
    pages, faults = [], []

    def open_page(screen, path=f"#key={service['key']}"):
        pages.append(page := browser.new_context(**screen).new_page())
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on(
            "request",
            lambda asked: (
                asked.url.startswith((service["url"], "data:", "blob:")) or faults.append(asked.url)
            ),
        )
        page.goto(service["url"] + path)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


def choose(page, name):
    page.get_by_label("Signer", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_focused()


def draw(page, signature, pointer, strokes=slice(None)):
    """With the browser's own input, stamped with the signature's times."""
    pad, session, now = page.locator("paraph-pad"), page.context.new_cdp_session(page), time.time()
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    places = (signature.x - 1j * signature.y) * box["width"] / 110 + complex(
        box["x"] + box["width"] / 6, box["y"] + box["height"] / 2
    )
    for stroke in signature.strokes[strokes]:
        points = [*stroke[::2], stroke[-1]]
        for n, phase in zip(points, [0, *[1] * (len(points) - 2), 2], strict=True):
            at, stamp = (
                {"x": places[n].real, "y": places[n].imag},
                {"timestamp": now + signature.t[n]},
            )
            if pointer == "touch":
                kind = ("touchStart", "touchMove", "touchEnd")[phase]
                session.send(
                    "Input.dispatchTouchEvent",
                    {"type": kind, "touchPoints": [at] * (phase < 2), **stamp},
                )
            else:
                kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
                held = {
                    "force": min(signature.pressure[n], 1),
                    "tiltX": 20 + places[n].real // 90,
                    "tiltY": 15,
                }
                event = {
                    "type": kind,
                    "button": "left",
                    "buttons": int(phase < 2),
                    "pointerType": pointer,
                }
                session.send(
                    "Input.dispatchMouseEvent",
                    event | at | stamp | (held if pointer == "pen" else {}),
                )


def keep_picture(page, name):
    if folder := os.environ.get("PARAPH_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


@pytest.mark.parametrize(
    ("screen", "pointer"), [(DESKTOP, "pen"), (PHONE, "touch")], ids=["desktop", "phone"]
)
def test_enrol_and_verify_by_drawing(visit, signer, screen, pointer):
    page = visit(screen)
    assert "key" not in page.url
    choose(page, f"Synthetic {pointer}")
    for number in range(5):
        draw(page, signer.genuine(number), pointer)
        page.get_by_role("button", name="Enrol" if number == 4 else "Next").click()
    expect(page.get_by_role("status")).to_contain_text("Enrolled")
    for query, outcome in ((signer.genuine(6), "Accepted"), (signer.forgery(0), "Rejected")):
        draw(page, query, pointer)
        page.get_by_role("button", name="Verify").click()
        expect(page.get_by_role("heading", name=outcome)).to_be_visible()
    expect(page.get_by_role("img", name="Pressure over time")).to_have_count(int(pointer == "pen"))
    expect(page.get_by_role("row", name="Rhythm")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    draw(page, signer.genuine(7), pointer)
    keep_picture(page, pointer)


def test_the_pad_records_the_same_through_scrolling_and_resizing(visit, signer):
    page, signature = (
        visit({"viewport": {"width": 700, "height": 420}, "device_scale_factor": 2}),
        signer.genuine(0),
    )
    choose(page, "pad")

    def recorded():
        return paraph.read(page.evaluate("document.querySelector('paraph-pad').signature"))

    draw(page, signature, "pen")
    whole = recorded()
    assert (whole.has_pressure, np.ptp(whole.altitude) > 0, whole.device[:7]) == (
        True,
        True,
        "web pen",
    )
    assert np.ptp(whole.t) == pytest.approx(np.ptp(signature.t[signature.pen_down]), abs=0.03)
    page.get_by_role("button", name="Clear").click()
    draw(page, signature, "mouse", slice(1))
    page.set_viewport_size({"width": 480, "height": 300})
    page.mouse.wheel(0, 120)
    page.wait_for_timeout(300)
    draw(page, signature, "mouse", slice(1, None))
    np.testing.assert_allclose([recorded().x, recorded().y], [whole.x, whole.y], atol=5)
    assert recorded().pressure is None
    assert page.locator("canvas").evaluate("canvas => canvas.width / canvas.clientWidth") == 2


def test_files_and_the_keyboard_serve_without_a_pointer(visit, service, signer, tmp_path):
    page, name = visit(DESKTOP, ""), "<b onclick=x>"
    for key in ("wrong", service["key"]):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(
            "That API key is not right." * (key == "wrong")
        )
    choose(page, name)
    page.keyboard.press("Tab")
    expect(page.get_by_label("drop files")).to_be_focused()
    files = [tmp_path / f"{number}.png" for number in range(6)]
    for number, file in enumerate(files):
        paraph.convert(signer.genuine(number), file)
    page.get_by_label("drop files").set_input_files([*files[:4], files[0]])
    expect(page.get_by_role("alert")).to_contain_text("repeats reference 1")
    page.get_by_label("drop files").set_input_files(files[4])
    expect(page.get_by_role("status")).to_contain_text("Enrolled")
    dropped = page.evaluate_handle(
        "bytes => { const d = new DataTransfer();"
        "d.items.add(new File([new Uint8Array(bytes)], 'a')); return d; }",
        list(files[5].read_bytes()),
    )
    page.dispatch_event("#signing", "drop", {"dataTransfer": dropped})
    expect(page.get_by_role("heading", name="Accepted")).to_be_focused()
    keep_picture(page, "scan")


def test_the_api_docs_load_nothing_from_elsewhere(visit):
    expect(visit(DESKTOP, "docs").get_by_text("/v1/comparisons")).to_be_visible(timeout=20_000)
