"""Keys, roles, tenants and signing links, against a running service."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import paraph
from paraph.formats.paraph_json import to_document
from paraph.ink.rendering import on_paper
from paraph.signature.scan import data_url, png

DOT = {"format": "paraph", "version": 1, "x": [0, 0], "y": [0, 0]}


@pytest.fixture
def enrolled(admin, references):
    assert admin.put(
        "/v1/signers/ann", json={"references": list(map(to_document, references))}
    ).is_success
    return admin


@pytest.fixture
def signed(signer):
    return lambda number: {"signature": to_document(signer.genuine(number))}


def operations(client, **values):
    """Each route of the API with its example, in the order of /docs."""
    values = {"id": "ann", "reference": 1, "name": "shop", "number": 1} | values
    schema = client.get("/openapi.json").json()
    routes = [(r, m, path) for path, methods in schema["paths"].items() for m, r in methods.items()]
    tags = [each["name"] for each in schema["tags"]]
    for route, method, path in sorted(routes, key=lambda each: tags.index(each[0]["tags"][0])):
        content = route.get("requestBody", {}).get("content", {}).get("application/json", {})
        body = content.get("examples", {}).get("synthetic", {}).get("value")
        own = values | ({"id": values.get("case", 1)} if "/cases/" in path else {})
        yield route, method, path.format(**own), body


def test_each_role_can_do_only_its_own(admin, client_with):
    reviewing = (
        r"get /v1/(signers(/ann(/references(/1/picture)?|/verifications)?)?|log.*)|\w+ /v1/cases.*"
    )
    verifying = r"post /v1/(signers/ann/verifications|comparisons|findings|checks|links)"
    verifying += r"|get /v1/(links/ann|me|demo/documents/1)"
    for role, allowed in (("verify", verifying), ("review", f"{verifying}|{reviewing}")):
        own = client_with(
            admin.post("/v1/keys", json={"name": role, "role": role}).json()["secret"]
        )
        for _, method, path, _ in operations(admin):
            if path.startswith("/v1"):
                refused = own.request(method, path).status_code in (401, 403)
                assert refused != bool(re.fullmatch(allowed, f"{method} {path}")), (role, path)
    assert own.post("/v1/links", json={"signer": "bo", "purpose": "enrol"}).status_code == 403


def test_a_key_that_only_verifies_sees_no_reference_and_ends_at_once(
    enrolled, client_with, service, signed
):
    secret = enrolled.post("/v1/keys", json={"name": "shop", "role": "verify"}).json()["secret"]
    shop, path = client_with(secret), "/v1/signers/ann/verifications"
    assert shop.post(f"{path}?explain=true", json=signed(5)).status_code == 403
    verdict = shop.post(f"{path}?document=order-1", json=signed(5)).json()
    (entry,) = enrolled.get("/v1/log?document=order-1").json()["entries"]
    assert (entry["id"], entry["key"]) == (verdict["id"], "shop")
    link = client_with(
        shop.post("/v1/links", json={"signer": "ann", "purpose": "verify"}).json()["token"]
    )
    assert enrolled.delete("/v1/keys/shop").status_code == 204
    assert [shop.post(path, json=signed(6)).status_code, link.get("/v1/signing").status_code] == [
        401,
        401,
    ]
    assert not any(
        secret.encode() in file.read_bytes() for file in service["store"].parent.iterdir()
    )


def test_no_route_tells_a_tenant_of_another(enrolled, client_with, new_tenant, signed):
    def answers(case, link):
        other = client_with(new_tenant())
        replies = [
            other.get(f"/v1/links/{link}"),
            other.post(f"/v1/cases/{case}/decision", json={"genuine": True}),
        ]
        for route, method, path, body in operations(other, case=case):
            if path.startswith("/v1") and route["operationId"] not in (
                "enroll_signer",
                "load_demo",
            ):
                replies.append(other.request(method, path, json=body))
        return [
            (each.status_code, re.sub(r"[0-9a-f]{8}|[0-9.]+", "", each.text)) for each in replies
        ]

    case = enrolled.post("/v1/signers/ann/verifications?threshold=9", json=signed(5)).json()["id"]
    link = enrolled.post("/v1/links", json={"signer": "ann", "purpose": "verify"}).json()["id"]
    held = enrolled.get("/v1/signers/ann/export").json()
    while_enrolled = answers(case, link)
    assert enrolled.get("/v1/signers/ann/export").json() == held
    enrolled.delete("/v1/signers/ann")
    assert while_enrolled == answers(case, link)


def test_an_unknown_parameter_is_an_error_on_every_route(enrolled):
    for route, method, path, body in operations(enrolled):
        if route["x-role"] != "link":
            assert "no parameter" in enrolled.request(method, f"{path}?refrence=1", json=body).text
    assert enrolled.request("DELETE", "/v1/signers/ann", json={"reference": 1}).status_code == 422
    assert enrolled.get("/v1/signers/ann").json()["references"] == 5


def test_a_link_verifies_once_and_shows_the_browser_nothing(enrolled, client_with, signed, signer):
    made = enrolled.post(
        "/v1/links", json={"signer": "ann", "purpose": "verify", "document": "d1"}
    ).json()
    browser, result = client_with(made["token"]), f"/v1/links/{made['id']}"
    assert made["url"].endswith(f"/sign#{made['token']}")
    picture = {"signature": data_url(png(on_paper(signer.genuine(5)).pixels))}
    for slip in ({"signature": DOT}, picture):
        assert browser.post("/v1/signing", json=slip).status_code == 422
    assert browser.post("/v1/signing?threshold=-9", json=signed(5)).status_code == 422
    assert enrolled.get(result).json()["status"] == "waiting"

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda n: browser.post("/v1/signing", json=signed(n)), range(5, 9)))
    assert sorted(each.status_code for each in replies) == [200, 409, 409, 409]
    first = next(n for n, each in enumerate(replies, 5) if each.is_success)
    again = browser.post("/v1/signing", json=signed(first)).json()
    assert again | {"wait": 0} == browser.get("/v1/signing").json()
    assert set(again) == {"purpose", "document", "signatures", "expires", "status"}
    (entry,) = enrolled.get("/v1/signers/ann/verifications").json()["verifications"]
    assert (entry["document"], enrolled.get(result).json()["verdict"]["id"]) == ("d1", entry["id"])
    for route, method, path, _ in operations(enrolled):
        if route["x-role"] not in ("link", "nothing"):
            assert browser.request(method, path).status_code == 401


def test_a_link_enrols_once(admin, client_with, references):
    made = admin.post(
        "/v1/links", json={"signer": "bo", "purpose": "enrol", "signatures": 3}
    ).json()
    browser, given = client_with(made["token"]), list(map(to_document, references))
    checked = browser.post("/v1/signing/checks", json={"references": [given[0], DOT]})
    assert checked.json()["detail"].startswith("reference 2")
    assert browser.post("/v1/signing/checks", json={"references": given[:2]}).status_code == 204
    tries = (given[:2], given[:3], given[:3], given[1:4])
    assert [
        browser.post("/v1/signing", json={"references": each}).status_code for each in tries
    ] == [422, 200, 200, 409]
    assert admin.get(f"/v1/links/{made['id']}").json()["status"] == "done"
    assert admin.post("/v1/links", json={"signer": "bo", "purpose": "enrol"}).status_code == 409


def test_a_link_expires(enrolled, client_with):
    made = enrolled.post(
        "/v1/links", json={"signer": "ann", "purpose": "verify", "seconds": 1}
    ).json()
    time.sleep(1.1)
    assert "expired" in client_with(made["token"]).get("/v1/signing").json()["detail"]
    assert enrolled.get(f"/v1/links/{made['id']}").json()["status"] == "expired"


def test_only_the_allowed_origins_may_call_and_only_for_links(service):
    def allowed(path, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        reply = httpx.options(service["url"] + path, headers=headers, trust_env=False)
        return "access-control-allow-origin" in reply.headers

    assert allowed("v1/signing", "https://app.example.com")
    assert not allowed("v1/signing", "https://other.example.com")
    assert not allowed("v1/links", "https://app.example.com")


def test_reviewing_and_exporting_over_http(enrolled, signed):
    case = enrolled.post("/v1/signers/ann/verifications?threshold=9", json=signed(5)).json()["id"]
    enrolled.post("/v1/signers/ann/verifications", json=signed(6))
    assert [each["id"] for each in enrolled.get("/v1/cases").json()["cases"]] == [case]
    assert enrolled.get(f"/v1/cases/{case}").json()["signature"] == signed(5)["signature"]
    held = enrolled.get("/v1/signers/ann/export").json()
    assert [len(held[part]) for part in ("signatures", "cases", "log", "fingerprints")] == [
        5,
        1,
        3,
        1,
    ]
    assert len(paraph.read(held["signatures"][0])) > 100

    decisions = [
        enrolled.post(f"/v1/cases/{case}/decision", json={"genuine": True, "learn": True})
        for _ in range(2)
    ]
    assert (decisions[0].json()["learned"], decisions[1].status_code) == (True, 409)
    table = enrolled.get("/v1/log/export?format=csv&signer=ann").text.splitlines()
    assert [line.split(",")[2] for line in table[:3]] == ["event", "learning", "decision"]
    assert enrolled.get("/v1/log/export?signer=nobody").status_code == 404


def test_the_examples_in_the_docs_are_short_and_work_in_order(admin):
    schemas = admin.get("/openapi.json").json()["components"]["schemas"]
    for route, method, path, body in operations(admin):
        content = route.get("requestBody", {}).get("content", {})
        if named := content.get("application/json", {}).get("schema", {}).get("$ref"):
            (body,) = schemas[named.rpartition("/")[2]]["examples"]
        form = content.get("multipart/form-data", {}).get("schema", {})
        assert set(form.get("properties", ())) == set(form.get("required", ()))
        assert len(str(body)) < 10_000
        # These need an id or a token that only an earlier reply can give.
        if not re.match(r"/v1/(links/|cases/|signing)", path):
            reply = admin.request(method, path, json=body)
            assert reply.is_success, (path, reply.text)
            assert '"accepted":false' not in reply.text or route["tags"] != ["Verifying"]
