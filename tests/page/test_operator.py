from contextlib import closing

from playwright.sync_api import expect

from tests.browser import HOSTILE
from tests.server.harness import COSTS, OPERATOR, TOKEN, WASH
from voicerag.settings.load import load_settings
from voicerag.storage.journal import open_journal
from voicerag.storage.requests import Request, open_requests
from voicerag.turn import Check, Draft, Turn

UNKNOWN = "Who painted Guernica?"


def store_request(server, kb, name, *, deliver):
    request = Request(
        id=name, at="2031-03-05T09:14", task="call_back", values={"name": HOSTILE}, conversation="c"
    )
    open_requests(kb, server.engine.settings).add(request, deliver=deliver)


def test_it_opens_only_with_the_token_until_signed_out(page, server):
    page.goto(f"{server.url}/operator.html")
    page.get_by_label("Token").fill("wrong ✗")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_review_requests_and_teaching(page, server, tmp_path):
    for _ in range(2):
        assert server.ask(UNKNOWN).json()["outcome"] == "refused"
    store_request(server, tmp_path / "kb", "r1", deliver=True)
    server.engine.requests.queue("r1")
    draft = Draft("A wash costs $90.", (Check("numbers", False, "90 is not in the evidence"),))
    turn = Turn(heard="", query=WASH, outcome="answered", reply=COSTS, drafts=(draft,))
    server.engine.journal.store(turn)
    page.goto(f"{server.url}/operator.html#token={TOKEN}")
    expect(page.locator("#failed")).to_contain_text("Not said: A wash costs $90. (numbers: 90")
    expect(page.locator("#unanswered")).to_contain_text("2 times")
    expect(page.locator("#requests")).to_contain_text(f"Name: {HOSTILE}")
    expect(page.locator("#requests")).to_contain_text("Pending")
    assert TOKEN not in page.url

    page.get_by_role("button", name=f"Teach an answer to: {UNKNOWN}").click()
    page.get_by_label("Reply").fill("...")
    page.get_by_role("button", name="Save answer").click()
    expect(page.locator("#taught")).to_contain_text("cannot be taught")
    page.get_by_label("Reply").fill("Picasso did.")
    page.get_by_role("button", name="Save answer").click()
    expect(page.locator("#unanswered .badge")).to_be_visible()
    (answer,) = load_settings(tmp_path / "kb").answers
    assert (answer.questions, answer.reply) == ((UNKNOWN,), "Picasso did.")


def test_the_routes_want_the_token(server, tmp_path):
    lesson = {"questions": [UNKNOWN], "reply": "Nobody."}
    for method, path in [("GET", "review"), ("GET", "requests"), ("POST", "teach")]:
        assert server.request(method, f"/api/operator/{path}", json=lesson).status_code == 401
    assert not (tmp_path / "kb" / "voicerag.toml").exists()


def test_every_unsent_request_is_shown_and_only_this_folders(server, tmp_path, monkeypatch):
    monkeypatch.setattr("voicerag.operations.operator_routes.MOST_ROWS", 1)
    store = server.engine.requests
    for name in ("sent1", "sent2", "r1", "r2", "r3"):
        store_request(server, tmp_path / "kb", name, deliver=False)
    for name in ("sent1", "sent2"):
        store.queue(name)
        store.settle(store.claim(now_s=0, until_s=0), None, now_s=0, retry_s=60)
    store.queue("r1")
    store_request(server, tmp_path, "theirs", deliver=True)
    found = server.get("/api/operator/requests", headers=OPERATOR).json()
    assert [request["id"] for request in found["requests"]] == ["r1", "r3", "r2", "sent2"]
    assert found["left_out"] == 1


def test_another_folders_callers_are_not_shown(server, tmp_path):
    settings = server.engine.settings
    theirs = open_journal(server.engine.journal.path, tmp_path, settings, by_default=True)
    with closing(theirs):
        theirs.store(Turn(heard="my rash", query="my rash", outcome="refused", reply=""))
    server.ask(UNKNOWN)
    found = server.get("/api/operator/review", headers=OPERATOR).json()
    assert [group["question"] for group in found["unanswered"]] == [UNKNOWN]
