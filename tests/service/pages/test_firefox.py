"""Playwright cannot drive Debian's Firefox, so this speaks WebDriver BiDi to it."""

import json
import re
import subprocess

import pytest
from websockets.sync.client import connect

# Whatever is asked for is waited for, as pages fill in after they load.
WAIT = """new Promise(function look(done) {
  const found = (() => { try { return %s } catch {} })();
  found ? done(JSON.stringify(found)) : setTimeout(look, 50, done);
})"""


@pytest.fixture
def firefox(program, tmp_path):
    """Gives a function that sends one command to its only tab."""
    words = [
        program("firefox-esr"),
        "--headless",
        "--remote-debugging-port=0",
        "--profile",
        tmp_path,
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        address = next(
            found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
        )
        with connect(f"{address}/session", proxy=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                return json.loads(socket.recv(60))["result"]

            try:
                send("session.new", capabilities={})
                tab = send("browsingContext.getTree")["contexts"][0]["context"]
                yield lambda method, **params: send(
                    method, context=tab, target={"context": tab}, **params
                )
            finally:
                process.terminate()


def test_signing_and_the_console_work_in_firefox(firefox, service, ann, signer):
    def value(expression):
        reply = firefox("script.evaluate", expression=WAIT % expression, awaitPromise=True)
        return json.loads(reply["result"]["value"])

    link = ann.post("/v1/links", json={"signer": "ann", "purpose": "verify"}).json()
    firefox("browsingContext.navigate", url=link["url"], wait="complete")
    box, signature = (
        value("document.querySelector('paraph-pad').getBoundingClientRect()"),
        signer.genuine(5),
    )
    places, actions = signature.places.conj() * 5 + complex(box["x"] + 100, box["y"] + 160), []
    for stroke in signature.strokes:
        first, *rest = (
            {"type": "pointerMove", "x": round(p.real), "y": round(p.imag)}
            for p in places[stroke[::3]]
        )
        actions += [
            first,
            {"type": "pointerDown", "button": 0},
            *rest,
            {"type": "pointerUp", "button": 0},
        ]
    firefox(
        "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
    )
    value("document.querySelector('.primary').click() ?? true")
    assert value("document.querySelector('h1').textContent === 'Thank you'")
    assert ann.get(f"/v1/links/{link['id']}").json()["verdict"]["channels"] == ["position", "time"]

    key = ann.headers["Authorization"].split()[1]
    firefox("browsingContext.navigate", url=f"{service['url']}#key={key}", wait="complete")
    value("document.querySelector('td a').click() ?? true")
    assert value("document.querySelectorAll('.specimens img').length") == 5
