"""The inbox and the calls, as the front desk uses them."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import HOSTILE
from tests.server.harness import COSTS, OPERATOR, WASH, eventually
from tests.storage.test_inbox import leave
from tests.storage.test_journal import TONE
from voicerag.storage.inbox import PAGE_ROWS
from voicerag.turn import Turn

UNKNOWN = "Who painted Guernica?"


@pytest.fixture
def settings(request):
    told = "mailbox" in request.fixturenames
    notify = [request.getfixturevalue("mailbox").url] if told else []
    return {"messages": {}, "journal": {"audio": True}, "requests": {"notify": notify}}


def say(server, *texts):
    conversation = None
    for text in texts:
        conversation = server.ask(text, conversation).json()["conversation"]
    return conversation


def test_a_message_arrives_on_the_page_and_by_email_and_is_marked_done(mailbox, page, desk, server):
    # "Today" is the organisation's, whatever day it is at the desk.
    page.clock.set_system_time(datetime.now() + timedelta(days=1))
    desk()
    expect(page.get_by_text("Nothing to do")).to_be_visible()
    say(server, UNKNOWN, "Yes please.", "Ann Lee", "212 555 0142", "Yes.")
    expect(page.get_by_role("link", name="(212) 555-0142")).to_be_visible()
    expect(page.locator("time")).to_contain_text("Today")
    eventually(lambda: mailbox.messages)
    assert UNKNOWN in mailbox.messages[0].get_content()
    expect(page.locator("#warnings")).to_be_empty()

    page.get_by_role("button", name="Transcript").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Caller: Yes please.")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to do")).to_be_visible()
    assert server.engine.requests.records()[0]["done"]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Done: Message from Ann Lee")).to_be_visible()
    expect(page).to_have_title("(1) Front desk")


def test_the_inbox_pages_searches_and_shows_what_colleagues_and_callers_changed(desk, server):
    store = server.engine.requests
    for number in range(PAGE_ROWS):
        leave(store, f"r{number}", message="Hello")
    leave(store, "last", name=HOSTILE, message=HOSTILE)
    leave(store, "change", "last", message="Make it Friday.")
    page = desk()
    expect(page.locator("#warnings")).to_contain_text("22 requests here have nowhere to go")
    expect(page.locator(".request").first).to_contain_text("Possible duplicate")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".request h3")).to_have_text([f"Message from {HOSTILE}"])
    expect(page.locator(".correction")).to_contain_text("Make it Friday.")
    page.get_by_role("searchbox").fill("friday")
    expect(page.get_by_role("button", name="Next")).to_be_hidden()
    store.mark_done(["last", "change"], is_done=True)
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("button", name="Done", exact=True).click()
    expect(page.locator(".request dd").first).to_have_text(HOSTILE)


def test_a_call_is_found_read_and_heard(desk, server):
    say(server, "Um, " + WASH)
    place = {"conversation": "c", "number": 1, "at": datetime.now().isoformat()}
    turn = Turn(heard=HOSTILE, query="", outcome="refused", reply="", **place)
    server.engine.journal.store(turn)
    server.engine.journal.store_audio(turn, TONE.repeat(100))
    page = desk("Calls")
    expect(page.get_by_role("button", name="All calls")).to_contain_text("2")
    page.get_by_role("button", name="Not fully answered").click()
    expect(page.locator(".call strong")).to_have_text([HOSTILE])
    page.locator(".call").click()
    page.get_by_role("button", name="Listen").click()
    expect(page.get_by_role("button", name="Listen", pressed=True)).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="All calls").click()
    page.get_by_role("searchbox").fill("a wash")
    expect(page.locator(".call strong")).to_have_text(["Um, " + WASH])
    page.locator(".call").click()
    page.get_by_text("Prices").click()
    expect(page.locator("blockquote")).to_have_text(COSTS)
    page.get_by_role("button", name="This was wrong").click()
    expect(page.get_by_role("dialog", name="This was wrong")).to_contain_text(COSTS)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="This was wrong")).to_be_focused()
    page.keyboard.press("Escape")
    page.get_by_label("Period").select_option("day")
    expect(page.get_by_text("No calls found")).to_be_visible()


def test_a_store_that_cannot_be_written_shows_until_it_recovers(server):
    stores = {"requests": server.engine.requests.path, "journal": server.engine.journal.path}
    eventually(stores["requests"].exists)
    server.service.check_stores()
    for name, path in stores.items():
        path.unlink()
        path.mkdir()
        server.service.check_stores()
        health = server.get("/healthz")
        assert (health.status_code, health.text) == (
            200,
            f"degraded: cannot write to store: {name}",
        )
        assert server.metric("store_failing", store=name) == 1
        status = server.get("/api/operator/status", headers=OPERATOR).json()
        assert status["store_fails"] != status["journal_fails"]
        path.rmdir()
        server.service.check_stores()
        assert (server.get("/healthz").text, server.metric("store_failing", store=name)) == (
            "ok",
            0,
        )
