import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest

import paraph
from paraph.formats import named_table
from paraph.formats.paraph_json import to_document
from paraph.ink.rendering import on_paper
from paraph.limits import MAX_BODY_BYTES
from paraph.signature.scan import png


@pytest.fixture
def ann(client, references, request):
    path = f"/v1/signers/{re.sub(r'[^a-z_]', '', request.node.name)[:99]}"
    body = {"references": list(map(to_document, references))}
    assert client.put(path, json=body, params={"replace": True}).is_success
    return path


def test_a_signers_life(client, signer, references):
    path, body = "/v1/signers/zoë k", {"references": list(map(to_document, references[:4]))}
    assert [client.put(path, json=body).status_code for _ in range(2)] == [201, 409]
    assert client.put(path, json=body, params={"replace": True}).status_code == 200
    added = client.post(
        f"{path}/references", files={"references": named_table.dumps(references[4]).encode()}
    )
    assert added.json() == client.get(path).json()
    assert (added.json()["id"], added.json()["references"]) == ("zoë k", 5)

    for query in (signer.genuine(5), signer.forgery(0)):
        answer = client.post(f"{path}/verifications", json={"signature": to_document(query)}).json()
        expected = asdict(paraph.enroll(references).verify(query))
        assert (expected.pop("page"), expected.pop("box")) == (None, None)
        assert answer.pop("id") != expected.pop("id")
        assert answer == expected | {"channels": list(expected["channels"])}
    latest = client.get(f"{path}/verifications", params={"limit": 1}).json()
    earlier = client.get(f"{path}/verifications", params={"before": latest["next"]}).json()
    assert [page["verifications"][0]["accepted"] for page in (latest, earlier)] == [False, True]
    assert earlier["next"] is None
    assert [client.delete(path).status_code, client.get(path).status_code] == [204, 404]


def test_learning_listing_and_undoing(client, ann, signer):
    for number in (5, 6):
        body = {"signature": to_document(signer.genuine(number))}
        assert client.post(f"{ann}/learned", json=body).json()["references"] == number + 1
    *_, last = listed = client.get(f"{ann}/references").json()["references"]
    assert [each["origin"] for each in listed] == ["enrolled"] * 5 + ["confirmed"] * 2
    assert client.delete(f"{ann}/learned", params={"sinse": last["added"]}).status_code == 422
    assert (
        client.delete(f"{ann}/learned", params={"since": last["added"]}).json()["references"] == 6
    )
    removals = [client.delete(f"{ann}/references/{listed[0]['id']}") for _ in range(2)]
    assert [each.status_code for each in removals] == [200, 404]


def test_paging_gives_every_signer_once(client, references):
    for number in range(5):
        client.put(f"/v1/signers/page{number}", json={"references": [to_document(references[0])]})
    seen, page = [], {"next": ""}
    while page["next"] is not None:
        page = client.get("/v1/signers", params={"limit": 2, "after": page["next"]}).json()
        seen += [each["id"] for each in page["signers"]]
    assert [name for name in seen if name.startswith("page")] == [f"page{n}" for n in range(5)]


def test_a_signature_comes_as_pad_data_as_a_form_or_as_a_bare_file(client, ann, signer):
    def pad_data(each):
        return [
            {"points": [{"x": each.x[n], "y": -each.y[n], "time": 1000 * each.t[n]} for n in s]}
            for s in each.strokes
        ]

    path = f"{ann}/verifications"
    answers = [
        client.post(path, json={"signature": pad_data(signer.genuine(5))}),
        client.post(path, files={"signature": named_table.dumps(signer.genuine(6)).encode()}),
        client.post(path, content=named_table.dumps(signer.genuine(7))),
        client.post(
            path, content=on_paper(signer.genuine(8))._repr_png_(), params={"shape_only": True}
        ),
    ]
    assert [answer.json()["accepted"] for answer in answers] == [True] * 4
    refused = client.post(path, content=on_paper(signer.genuine(9))._repr_png_())
    assert (refused.status_code, "shape_only" in refused.text) == (422, True)


def test_a_comparison_stores_nothing_and_can_explain(client, signer, references):
    before = client.get("/v1/signers").json()
    body = {
        "signature": to_document(signer.forgery(0)),
        "references": list(map(to_document, references)),
    }
    answer = client.post("/v1/comparisons", json=body, params={"explain": True}).json()
    why = answer["explanation"]
    assert why["start"] + sum(why["contributions"].values()) == pytest.approx(answer["score"])
    assert client.get("/v1/signers").json() == before


def test_replays_retries_and_lockout_hold_across_workers(client, ann, signer):
    def attempt(key=None):
        # A connection of its own may reach either worker.
        headers = {**client.headers, "Connection": "close"} | (
            {"Idempotency-Key": key} if key else {}
        )
        return client.post(
            f"{ann}/verifications",
            json={"signature": to_document(signer.genuine(5))},
            headers=headers,
        )

    with ThreadPoolExecutor(8) as pool:
        retries = [answer.json() for answer in pool.map(attempt, ["once"] * 8)]
        replays = list(pool.map(attempt, [None] * 12))
    assert retries == [retries[0] | {"accepted": True}] * 8
    assert sorted(answer.status_code for answer in replays) == [200] * 5 + [429] * 7
    assert all(
        "replay" in a.text if a.is_success else 0 < int(a.headers["Retry-After"]) <= 30
        for a in replays
    )


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", b"Bearer \xe9"])
def test_the_api_needs_the_key(client, service, header):
    for path in ("/v1/signers", "/v1", "/v1/unknown", "/%761/signers"):
        answer = client.get(path, headers={"Authorization": header})
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert service["url"].startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            '{"signature": {"format": "paraph", "version": 1, "x": [73519, NaN], "y": [1, 2]}}',
            "x is NaN at point 2",
        ),
        ('{"signature": [[{"x": 73519, "y": "73519x", "time": 1}]]}', "y is not a plain number"),
        ('{"signature": [73519', "invalid JSON"),
        ('{"signatures": [73519]}', 'must have \\"signature\\"'),
        ('{"signature": "73519", "device": [73519]}', "must be text"),
        ('{"signature": ' + "[" * 5000, "nested"),
        ("x,y\n73519,1\n2,73519x", "line 3"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_bad_input_gets_its_cause_and_no_echo(client, ann, body, cause):
    answer = client.post(f"{ann}/verifications", content=body)
    assert (answer.status_code, cause in answer.text, "73519" in answer.text) == (422, True, False)


def test_a_body_past_the_limit_is_refused_with_or_without_a_length(client, ann):
    piece = b" " * 2**20
    for content in (piece * 33, iter([piece] * (MAX_BODY_BYTES // len(piece) + 1))):
        assert client.post(f"{ann}/verifications", content=content).status_code == 413


def test_metrics_are_open_count_no_retry_and_name_no_signer(client, service, ann, signer):
    def verdicts():
        text = httpx.get(f"{service['url']}metrics", trust_env=False).text
        assert "name_no_signer" not in text
        return sum(map(float, re.findall(r"^paraph_verdicts_total\S+ (\S+)", text, re.MULTILINE)))

    before = verdicts()
    for number in [*range(5, 9)] * 2:
        client.post(
            f"{ann}/verifications",
            json={"signature": to_document(signer.genuine(number))},
            headers={"Connection": "close", "Idempotency-Key": str(number)},
        )
    assert verdicts() == before + 4
    assert httpx.get(f"{service['url']}healthz", trust_env=False).json() == {"status": "ok"}


def test_schemathesis_finds_no_fault(service, new_tenant, tmp_path):
    checks = "not_a_server_error,status_code_conformance,"
    checks += "content_type_conformance,response_schema_conformance,ignored_auth"
    words = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{service['url']}openapi.json",
        f"--checks={checks}",
    ]
    words += [
        "-H",
        f"Authorization: Bearer {new_tenant()}",
        "--seed=1",
        "--max-examples=12",
        "--phases=examples,coverage,fuzzing",
    ]
    finished = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stdout[-5000:]
    assert re.search(r"\d{3,} generated", finished.stdout)


def test_review_reaches_the_reply_the_log_and_the_metrics(client, ann, signer):
    body = {"signature": to_document(signer.genuine(5))}
    answer = client.post(f"{ann}/verifications?threshold=9", json=body).json()
    (logged,) = client.get(f"{ann}/verifications?limit=1").json()["verifications"]
    for each in (answer, logged):
        assert (each["accepted"], each["outcome"], each["code"]) == (
            False,
            "review",
            "below_threshold",
        )
    assert 'paraph_verdicts_total{outcome="review"}' in client.get("/metrics").text
    strict = client.post(f"{ann}/verifications?reject_below=9", json=body)
    assert strict.json()["outcome"] == "rejected"


def test_an_error_offers_only_the_parameters_of_its_route(client, ann, references):
    reply = client.put(ann, json={"references": [to_document(references[0])]})
    assert reply.json()["detail"].endswith("is enrolled already; give `replace`")


def test_signatures_are_found_and_judged_in_a_document(client, signer, references):
    def file(*signatures):
        return png(next(paraph.synthetic_page(signatures).pages()).image)

    contract = file(paraph.SyntheticSigner(9).genuine(0), signer.genuine(5))
    found = client.post("/v1/findings", content=contract).json()["signatures"]
    assert [each["box"] for each in found] == [list(each.box) for each in paraph.find(contract)]
    assert all(paraph.read(each["signature"].encode()).kind == "scan" for each in found)
    assert client.post("/v1/findings", files={"document": file()}).json() == {"signatures": []}

    path, card = "/v1/signers/on-paper", {"references": file(*references[:2])}
    assert "`all_signatures`" in client.put(path, files=card).json()["detail"]
    assert client.put(f"{path}?all_signatures=true", files=card).json()["references"] == 2
    verdict = client.post(f"{path}/verifications", content=contract).json()
    assert (verdict["accepted"], verdict["page"], verdict["box"][0] > 827) == (True, 1, True)
    unsigned = client.post(f"{path}/verifications", content=file())
    assert (unsigned.status_code, unsigned.json()["code"]) == (422, "unsigned")
