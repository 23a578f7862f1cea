import re

import pytest
from playwright.sync_api import expect

from paraph.formats.paraph_json import to_document


def make_link(client, signer, purpose, **more):
    return client.post("/v1/links", json={"signer": signer, "purpose": purpose, **more}).json()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize(
    ("screen", "pointer", "theme"),
    [("desktop", "pen", "light"), ("phone", "touch", "dark"), ("sideways", "touch", "light")],
)
def test_enrolling_and_signing_fit_the_screen(
    visit, admin, draw, keep_picture, signer, screen, pointer, theme
):
    page = visit(make_link(admin, "bo", "enrol", signatures=3)["url"], screen, theme)
    press(page, "Next")
    expect(page.get_by_role("alert")).to_contain_text("box is empty")
    for number in range(2):
        draw(page, signer.genuine(number), pointer)
        # A tap right after a fast stroke must count.
        page.get_by_role("button", name="Next").tap() if pointer == "touch" else press(page, "Next")
        expect(page.get_by_role("heading")).to_have_text(f"Signature {number + 2} of 3")
    page.locator("paraph-pad").click()
    press(page, "Finish")
    expect(page.get_by_role("alert")).to_contain_text("Press Clear and sign your name")
    press(page, "Clear")
    draw(page, signer.genuine(2), pointer)
    for part in ("h1", "paraph-pad", "#buttons", "#alert", "#given"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    keep_picture(page, f"sign-{screen}")
    press(page, "Finish")
    expect(page.get_by_role("heading")).to_have_text("Thank you")

    link = make_link(admin, "bo", "verify", document="<b>order 7</b>")
    page.goto(link["url"])
    expect(page.get_by_text("You are signing <b>order 7</b>.")).to_be_visible()
    draw(page, signer.genuine(5), pointer)
    press(page, "Sign")
    expect(page.get_by_role("heading")).to_have_text("Thank you")
    assert not re.search(r"[0-9]|ccept", page.locator("main").inner_text())
    assert admin.get(f"/v1/links/{link['id']}").json()["verdict"]["accepted"]


def test_a_reload_and_a_lost_reply_lose_nothing(visit, admin, draw, signer, lose_one_reply):
    page = visit(make_link(admin, "bo", "enrol", signatures=3)["url"])
    for number in range(2):
        draw(page, signer.genuine(number))
        press(page, "Next")
        expect(page.get_by_role("listitem")).to_have_count(number + 1)
    page.reload()
    press(page, "Remove Signature 1")
    draw(page, signer.genuine(2))
    press(page, "Next")
    expect(page.get_by_role("listitem")).to_have_count(2)
    draw(page, signer.genuine(3))
    lose_one_reply(page, "**/v1/signing")
    press(page, "Finish")
    expect(page.get_by_role("alert")).to_contain_text("try again")
    press(page, "Finish")
    expect(page.get_by_role("heading")).to_have_text("Thank you")
    assert (
        admin.get("/v1/signers/bo").json()["references"],
        page.evaluate("sessionStorage.length"),
    ) == (3, 0)


def test_a_lockout_shows_at_once_and_counts_down(visit, ann, signer):
    for number in range(5):
        ann.post(
            "/v1/signers/ann/verifications", json={"signature": to_document(signer.forgery(number))}
        )
    alert = visit(make_link(ann, "ann", "verify")["url"], "phone").get_by_role("alert")
    expect(alert).to_contain_text("Try again in 0:")
    expect(alert).not_to_have_text(alert.inner_text())


def test_a_dead_link_says_what_to_do(visit):
    for token in ("", "link_wrong", "ключ"):
        expect(visit(f"sign#{token}").get_by_text("for a new one")).to_be_visible()


def test_only_an_allowed_site_may_frame_the_page(service, client):
    policies = [client.get(path).headers["Content-Security-Policy"] for path in ("/sign", "/")]
    assert [re.search("frame-ancestors ([^;]*)", each)[1] for each in policies] == [
        "https://app.example.com",
        "'none'",
    ]
