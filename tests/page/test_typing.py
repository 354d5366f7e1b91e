import json

import pytest
from playwright.sync_api import expect

from tests.browser import HOSTILE
from tests.page.visitor import Visitor
from tests.server.harness import COSTS, HOURS, OPENS, WASH, eventually


def test_by_keyboard_a_question_is_answered_silently_with_its_source(visitor, server):
    page = visitor.page
    expect(page.get_by_role("heading")).to_have_text("the garage")
    assert server.service.lines.in_use == 0
    visitor.type(HOURS)
    expect(visitor.replies).to_have_text([OPENS])
    expect(visitor.said).to_have_text([HOURS])
    expect(page.get_by_role("status")).to_have_text(OPENS)
    expect(page.locator("blockquote")).to_be_hidden()
    expect(page.locator("summary")).to_have_text("Source: Hours")
    page.locator("summary").press("Enter")
    expect(page.get_by_role("blockquote")).to_have_text(OPENS)
    assert page.evaluate("probe.pieces.length + probe.tracks.length") == 0

    visitor.button("Start over").press("Enter")
    expect(visitor.replies).to_have_count(0)
    expect(visitor.button("Microphone")).to_be_focused()
    eventually(lambda: server.service.lines.in_use == 0)


def test_markup_stays_text_and_nothing_overflows_a_small_phone(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 320, "height": 568})
    visitor.type(text := f"{HOSTILE} {'w' * 80}")
    expect(visitor.replies).to_have_count(1)
    expect(visitor.said).to_have_text([text])
    expect(page.locator("main img, main script, main i")).to_have_count(0)
    for selector in ("html", "#scroller"):
        assert page.locator(selector).evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_goodbye_frees_the_line_and_the_next_question_takes_another(visitor, server):
    visitor.type("goodbye")
    expect(visitor.page.get_by_text("Conversation ended")).to_be_visible()
    eventually(lambda: server.service.lines.in_use == 0)
    visitor.type(WASH)
    expect(visitor.replies.last).to_have_text(COSTS)


def test_a_new_reply_is_shown_from_its_first_line_wherever_the_visitor_had_scrolled(page, server):
    sockets, visitor = [], Visitor(page)
    page.set_viewport_size({"width": 360, "height": 560})
    page.route_web_socket("**/api/talk*", lambda socket: sockets.append(socket))
    page.goto(server.url)
    visitor.type(HOURS)
    expect(visitor.state).to_have_text("Connecting")
    for number in ("555-0101", "555-0102"):
        page.locator("#scroller").evaluate("(box) => box.scrollTo(0, 0)")
        text = f"{number} is first. {'There is more to say. ' * 40} 555-0199"
        sockets[0].send(json.dumps({"type": "reply", "text": text}))
        expect(page.get_by_text(number, exact=True)).to_be_in_viewport(ratio=0.99)
    sockets[0].send(json.dumps({"type": "progress", "share": 1}))
    expect(page.get_by_text("555-0199", exact=True).last).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("settings", [{"messages": {}}])
def test_a_phone_number_is_shown_as_written_and_spoken_by_the_digit(visitor, server):
    turns = ("I want to leave a message", "My van is ready", "Ann Lee", "3125550187")
    for count, text in enumerate(turns, 1):
        visitor.type(text)
        expect(visitor.replies).to_have_count(count)
    expect(visitor.replies.last).to_contain_text("(312) 555-0187")
    eventually(lambda: len(server.turns) == len(turns))
    assert "three one two, five five five, zero one eight seven" in server.turns[-1].spoken
