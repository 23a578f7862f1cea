import json
import re
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from playwright.sync_api import expect

import paraph
from paraph.ink.channels import channels_of

INK_SPAN = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const inked = [...Array(data.length / 4).keys()].filter((n) => data[4 * n + 3] > 200);
  const rows = inked.map((n) => Math.floor(n / canvas.width));
  return { red: data[4 * inked[0]], lowest: rows.at(-1) / (canvas.height - 1) };
}"""


@pytest.fixture
def site(visit, root, tmp_path, admin):
    """Opens HTML on a site of its own, whose /api passes requests on as the guide's server does."""
    for name in ("paraph-pad.js", "paraph-pad.d.ts"):
        shutil.copy(root / "src/paraph/service/page" / name, tmp_path)

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *given):
            super().__init__(*given, directory=tmp_path)

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            route = {"/api/enrol": ("PUT", ""), "/api/verify": ("POST", "/verifications")}
            method, path = route[self.path]
            reply = admin.request(method, f"/v1/signers/ann{path}", content=body)
            self.send_response(reply.status_code)
            self.end_headers()
            self.wfile.write(
                json.dumps({k: reply.json().get(k) for k in ("outcome", "detail")}).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        url = f"http://127.0.0.1:{server.server_port}/"

        def open_site(html, screen="desktop"):
            head = '<!doctype html><meta name="viewport" content="width=device-width">'
            head += '<link rel="icon" href="data:,">'
            (tmp_path / "index.html").write_text(head + html)
            return visit(url, screen, own=[url])

        yield open_site
        server.shutdown()


@pytest.fixture
def with_pad(site):
    return lambda html, **options: site(
        f'<script type="module" src="paraph-pad.js"></script>{html}', **options
    )


def recorded(page):
    return paraph.read(page.locator("paraph-pad").evaluate("pad => pad.signature"))


def test_it_has_a_size_in_any_layout(with_pad):
    layouts = [
        "display: flex",
        "display: grid; place-items: center",
        "width: fit-content; margin: auto",
    ]
    html = "".join(f'<form style="{each}"><paraph-pad></paraph-pad></form>' for each in layouts)
    for screen, width in (("desktop", 480), ("phone", 374)):
        boxes = [
            each.bounding_box()
            for each in with_pad(html, screen=screen).locator("paraph-pad").all()
        ]
        assert [(each["width"], each["height"]) for each in boxes] == [(width, width / 2)] * 3


def test_it_is_a_form_control(with_pad, draw, signer):
    page = with_pad(
        '<form style="width: 500px"><fieldset><paraph-pad name="s" required></paraph-pad></form>'
    )

    def state():
        return page.locator("form").evaluate("f => [f.checkValidity(), new FormData(f).get('s')]")

    assert state() == [False, ""]
    draw(page, signer.genuine(0))
    valid, value = state()
    assert (valid, len(paraph.read(value.encode()).strokes)) == (
        True,
        len(signer.genuine(0).strokes),
    )
    page.locator("paraph-pad").evaluate("pad => pad.undo()")
    assert len(recorded(page).strokes) == len(signer.genuine(0).strokes) - 1
    page.locator("form").evaluate("f => { f.reset(); f.firstChild.disabled = true; }")
    draw(page, signer.genuine(0))
    assert state() == [True, None]
    assert page.locator("paraph-pad").evaluate("pad => pad.signature") is None


@pytest.mark.parametrize("pointer", ["touch", "pen"])
def test_a_palm_and_a_click_change_nothing(with_pad, draw, signer, pointer):
    page, found = with_pad("<paraph-pad></paraph-pad>", screen="phone"), []
    for palm in (None, {"x": 350, "y": 180}):
        page.locator("paraph-pad").evaluate("pad => pad.clear()")
        page.mouse.click(30, 30)
        draw(page, signer.genuine(0), pointer, palm=palm)
        page.mouse.click(30, 30)
        found.append(recorded(page))
    np.testing.assert_allclose(found[0].places, found[1].places, atol=1)
    assert {each.device.split()[1] for each in found} == {pointer}
    assert len(found[0].strokes) == len(signer.genuine(0).strokes)


def test_it_records_the_same_through_scrolling_and_resizing(with_pad, draw, signer):
    page, signature = (
        with_pad('<paraph-pad style="margin: 200px 0 900px"></paraph-pad>'),
        signer.genuine(0),
    )
    page.set_viewport_size({"width": 700, "height": 620})
    draw(page, signature, "pen")
    whole = recorded(page)
    assert (channels_of(whole).pressure, np.ptp(whole.altitude) > 0) == (True, True)
    assert np.ptp(whole.t) == pytest.approx(np.ptp(signature.t[signature.pen_down]), abs=0.04)
    page.locator("paraph-pad").evaluate("pad => pad.clear()")
    draw(page, signature, "mouse", slice(1))
    page.set_viewport_size({"width": 480, "height": 400})
    page.mouse.wheel(0, 120)
    page.wait_for_timeout(300)
    draw(page, signature, "mouse", slice(1, None))
    np.testing.assert_allclose(recorded(page).places, whole.places, atol=7)
    assert recorded(page).pressure is None


def test_its_ink_stays_in_view_and_follows_the_theme(with_pad, draw, signer):
    page = with_pad('<paraph-pad style="width: 400px"></paraph-pad>')
    draw(page, signer.genuine(0))
    page.evaluate(
        "document.body.style.color = 'red'; document.body.firstChild.style.height = '50px'"
    )
    page.wait_for_timeout(300)
    ink = page.locator("canvas").evaluate(INK_SPAN)
    assert (ink["red"], 0.8 < ink["lowest"] <= 1) == (255, True)


def test_node_can_import_it(root, program):
    file = root / "src/paraph/service/page/paraph-pad.js"
    script = f"console.log(Object.keys(await import('{file.as_uri()}')))"
    words = [program("node"), "--input-type=module", "-e", script]
    assert "ParaphPad" in subprocess.run(words, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("language", ["html", "tsx"])
def test_the_guides_examples_go_from_enrolling_to_a_verdict(
    site, root, tmp_path, node_tool, draw, signer, language
):
    (example,) = re.findall(
        rf"```{language}\n(.*?)```", (root / "docs/app-guide.md").read_text(), re.DOTALL
    )
    if language == "tsx":
        (tmp_path / "node_modules").symlink_to(root / "node_modules")
        start = 'import { createRoot } from "react-dom/client";\n'
        start += "createRoot(document.body).render(<Signing />);"
        (tmp_path / "app.tsx").write_text(example + start)
        options = [
            "--jsx",
            "react-jsx",
            "--module",
            "preserve",
            "--target",
            "es2022",
            "--skipLibCheck",
        ]
        node_tool("tsc", "--strict", "--noEmit", *options, "app.tsx", cwd=tmp_path)
        node_tool(
            "esbuild", "app.tsx", "--bundle", "--jsx=automatic", "--outfile=app.js", cwd=tmp_path
        )
        example = '<body><script src="app.js"></script>'
    page = site(example)
    page.set_viewport_size({"width": 600, "height": 600})
    for number, told in enumerate(
        [*(f"Signature {n} of 5" for n in range(2, 6)), "Enrolled", "accepted"]
    ):
        draw(page, signer.genuine(number))
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("status")).to_contain_text(told)
