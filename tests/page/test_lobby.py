import json

import pytest
from playwright.sync_api import expect

from tests.page.visitor import Visitor
from tests.server.harness import HOURS, OPENS, eventually


def arrive(page, server):
    """And ask a question. The page's clock moves only when a test moves it."""
    page.clock.install(time=0)
    page.goto(f"{server.url}/?lobby=30")
    page.clock.pause_at(3600)
    visitor = Visitor(page)
    visitor.type(HOURS)
    return visitor


@pytest.fixture
def visitor(page, server):
    visitor = arrive(page, server)
    expect(visitor.replies).to_have_text([OPENS])
    expect(visitor.state).to_have_text("Ready")
    return visitor


def assert_forgotten(visitor, server):
    assert HOURS not in visitor.page.content() and OPENS not in visitor.page.content()
    visitor.box.press("Control+z")
    expect(visitor.box).to_have_value("")
    eventually(lambda: server.service.lines.in_use == 0)


def test_a_visitor_is_asked_and_then_forgotten(visitor, server):
    page = visitor.page
    assert visitor.replies.evaluate("(words) => parseFloat(getComputedStyle(words).fontSize)") > 20
    page.set_viewport_size({"width": 768, "height": 1024})
    assert page.get_by_text("I'm done").bounding_box()["width"] > 50
    page.clock.run_for(25_000)
    visitor.button("I'm still here").click()
    visitor.box.press_sequentially("Ann")
    page.clock.run_for(25_000)
    expect(visitor.notice).to_contain_text("still there")
    expect(visitor.replies).to_have_text([OPENS])
    page.clock.run_for(6000)
    assert_forgotten(visitor, server)
    expect(visitor.notice).to_have_count(0)


def say_goodbye(visitor):
    visitor.type("goodbye")
    expect(visitor.page.get_by_text("Conversation ended")).to_be_visible()


def test_goodbye_clears_the_screen_soon_or_as_the_next_visitor_types(visitor, server):
    say_goodbye(visitor)
    visitor.page.keyboard.up("Enter")
    visitor.replies.first.click()
    visitor.page.clock.run_for(5000)
    assert_forgotten(visitor, server)

    say_goodbye(visitor)
    visitor.box.press_sequentially("Ann")
    expect(visitor.replies).to_have_count(0)
    visitor.page.clock.run_for(5000)
    expect(visitor.box).to_have_value("Ann")


def test_talk_in_the_room_does_not_keep_a_conversation_on_the_screen(page, server):
    sockets = []
    page.route_web_socket("**/api/talk*", lambda socket: sockets.append(socket))
    visitor = arrive(page, server)
    for record, counted in (
        ({"outcome": "refused"}, 3),
        ({"outcome": "clarify"}, 3),
        ({"outcome": "smalltalk"}, 1),
        ({"outcome": "task", "task": {"state": "collecting", "values": {}}}, 4),
    ):
        expect(visitor.state).to_have_text("Connecting")
        sockets[-1].send(json.dumps({"type": "ready"}))
        for count in range(1, counted + 3):
            reply = {"type": "reply", "text": "Sorry.", "record": {"heard": "Thank you.", **record}}
            sockets[-1].send(json.dumps(reply))
            expect(visitor.replies, record["outcome"]).to_have_count(count)
            page.clock.run_for(12_000)
        expect(visitor.replies, record["outcome"]).to_have_count(0)
        visitor.type(HOURS)
