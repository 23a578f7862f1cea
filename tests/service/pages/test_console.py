import httpx
import pytest
from playwright.sync_api import expect

import paraph
from paraph.formats.paraph_json import to_document


def key_of(client):
    return client.headers["Authorization"].split()[1]


def press(page, name):
    page.get_by_role("button", name=name).click()


def go(page, name):
    page.get_by_role("link", name=name).first.click()


@pytest.mark.parametrize(
    ("screen", "theme"), [("desktop", "light"), ("phone", "light"), ("sideways", "dark")]
)
def test_a_newcomer_sees_it_work(visit, admin, keep_picture, screen, theme):
    page = visit(f"#key={key_of(admin)}", screen, theme)
    press(page, "Load synthetic examples")
    expect(page.get_by_role("row")).to_have_count(4, timeout=30_000)
    assert "key" not in page.url
    page.get_by_label("Search").fill("ann")
    expect(page.get_by_role("row")).to_have_count(2)
    keep_picture(page, f"signers-{screen}")
    go(page, "Synthetic Ann")
    expect(page.get_by_role("img", name="Reference")).to_have_count(5)
    expect(page.get_by_role("cell", name="Synthetic order 1")).to_be_visible()
    keep_picture(page, f"signer-{screen}")

    go(page, "Check a signature")
    press(page, "Try synthetic documents")
    press(page, "A signed contract")
    expect(page.get_by_role("heading", name="Accepted for Synthetic Ann")).to_be_in_viewport(
        timeout=20_000
    )
    expect(page.locator(".sheet .judged")).to_have_count(1)
    sheet, judged = (page.locator(each).bounding_box() for each in (".sheet", ".judged"))
    assert 0.5 < (judged["x"] - sheet["x"]) / sheet["width"] < 0.65  # on the customer's line
    expect(page.locator(".sheet div")).to_have_count(2)
    keep_picture(page, f"check-{screen}")

    go(page, "Review")
    go(page, "Case")
    frame = page.get_by_role("img", name="Questioned signature")
    width = frame.bounding_box()["width"]
    keep_picture(page, f"review-{screen}")
    page.keyboard.press("+")
    assert frame.bounding_box()["width"] > 1.3 * width
    for keys, following in (("l", "Bo"), ("f", "Cy")):
        page.keyboard.press(keys)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(following)
        expect(page.get_by_role("status")).to_contain_text("closed")
    assert [e["genuine"] for e in admin.get("/v1/log?event=decision").json()["entries"]] == [
        False,
        True,
    ]


def test_each_file_is_checked_when_it_is_given(visit, admin, signer, tmp_path):
    files = [tmp_path / f"{number}.png" for number in range(3)]
    for number, file in enumerate(files):
        paraph.convert(signer.genuine(number), file)
    (tmp_path / "notes.txt").write_text("no signature")
    (tmp_path / "huge.png").write_bytes(bytes(33 * 2**20))
    page, name = visit(f"#key={key_of(admin)}"), "<b onclick=x>"
    page.get_by_label("New signer's id").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.get_by_label("drop or choose").set_input_files(
        [tmp_path / "notes.txt", *files, files[0], tmp_path / "huge.png"]
    )
    for fault in ("notes.txt", "0.png: repeats 0.png", "huge.png: at most 32 MB"):
        expect(page.get_by_role("alert")).to_contain_text(fault, timeout=20_000)
    press(page, "Remove 1.png")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    go(page, "Review")
    page.evaluate("setTimeout(() => location.reload())")
    page.wait_for_timeout(300)
    assert asked == ["confirm", "beforeunload"]
    page.route("**/v1/signers/*", lambda route: route.abort(), times=1)
    press(page, "Save 2 signatures")
    expect(page.get_by_role("alert")).to_contain_text("try again")
    press(page, "Save 2 signatures")
    expect(page.get_by_role("img", name="Reference")).to_have_count(2)


def test_a_verdict_is_never_stale_or_for_another_signer(
    visit, ann, draw, signer, tmp_path, lose_one_reply
):
    page, accepted = visit(f"#key={key_of(ann)}"), "Accepted for ann"
    go(page, "ann")
    go(page, "Check a signature")
    for _ in range(6):
        page.locator("paraph-pad").click()
        press(page, "Verify")
        expect(page.get_by_role("alert")).to_contain_text("no attempt")
        press(page, "Clear")
    draw(page, signer.genuine(5))
    page.get_by_label("Signer").fill("bo")
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("bo: is not enrolled")
    page.get_by_label("Signer").fill("ann")
    lose_one_reply(page, "**/verifications?*")
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("try again")
    press(page, "Verify")
    expect(page.get_by_role("heading", name=accepted)).to_be_visible()
    expect(page.get_by_role("row", name="Rhythm")).to_be_visible()

    paraph.write(signer.genuine(6), tmp_path / "a.json")
    page.get_by_label("Drop or choose").set_input_files([tmp_path / "a.json"] * 2)
    expect(page.get_by_role("alert")).to_contain_text("one file at a time")
    expect(page.get_by_text(accepted)).to_have_count(0)


def test_the_attempt_that_locks_a_signer_out_says_so(visit, ann, draw, signer):
    for number in range(4):
        ann.post(
            "/v1/signers/ann/verifications", json={"signature": to_document(signer.forgery(number))}
        )
    page = visit(f"#key={key_of(ann)}", "phone")
    go(page, "ann")
    go(page, "Check a signature")
    draw(page, paraph.SyntheticSigner(9).genuine(0), "touch")
    press(page, "Verify")
    expect(page.get_by_role("alert")).to_contain_text("Try again in 0:")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_a_wrong_or_ended_key_leaves_a_way_on(visit, admin):
    secret = admin.post("/v1/keys", json={"name": "desk", "role": "verify"}).json()["secret"]
    page = visit("")
    for key in ("ключ", "wrong", secret):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not right" * (key != secret))
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Check"])
    admin.delete("/v1/keys/desk")
    page.reload()
    expect(page.get_by_label("API key")).to_be_focused()


def test_the_pages_work_behind_a_prefix(visit, service, admin):
    page, prefix = visit(None), service["url"] + "behind/"

    def proxy(route):
        if route.request.url.startswith(prefix):
            return route.fulfill(response=route.fetch(url=route.request.url.replace("behind/", "")))
        return route.abort()

    page.route("**/*", proxy)
    page.goto(f"{prefix}#key={key_of(admin)}")
    expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
    go(page, "API")
    page.get_by_text("/healthz").click()
    with page.expect_response(f"{prefix}healthz") as asked:
        press(page, "Execute")
    assert asked.value.ok
    assert httpx.get(f"{service['url']}paraph-pad.d.ts", trust_env=False).is_success
