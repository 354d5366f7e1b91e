import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser import INSECURE_HOST
from tests.page.visitor import Visitor
from tests.server.harness import COSTS, HOURS, OPENS, WASH, eventually


def types_instead(visitor):
    visitor.button("Type instead").click()
    expect(visitor.box).to_be_focused()
    visitor.type(HOURS)
    expect(visitor.replies).to_have_text([OPENS])


def test_a_refused_microphone(visitor):
    visitor.page.context.clear_permissions()
    visitor.page.context.grant_permissions([])
    visitor.button("Microphone").click()
    expect(visitor.notice).to_contain_text("The microphone is blocked")
    types_instead(visitor)


def test_an_insecure_address(page, serve):
    server = serve(allowed_hosts=frozenset([INSECURE_HOST]))
    page.goto(f"http://{INSECURE_HOST}:{urlsplit(server.url).port}")
    visitor = Visitor(page)
    visitor.button("Microphone").click()
    expect(visitor.notice).to_contain_text("https")
    types_instead(visitor)


def test_a_full_server_keeps_the_question_for_another_try(page, serve):
    server, visitor = serve(max_callers=1), Visitor(page)
    page.goto(server.url)
    with server.page() as other:
        other.next("ready")
        expect(page.get_by_text("Ring the office.")).to_be_visible()
        visitor.type(HOURS)
        expect(visitor.notice).to_contain_text("busy")
        expect(visitor.notice).to_contain_text("Ring the office.")
        expect(visitor.box).to_have_value(HOURS)
    eventually(lambda: server.service.lines.has_room)
    visitor.button("Try again").click()
    expect(visitor.replies).to_have_text([OPENS])
    expect(visitor.said).to_have_text([HOURS])


def test_a_lost_connection_and_one_that_goes_quiet(page, server):
    sockets, visitor = [], Visitor(page)

    def connect(socket):
        sockets.append(socket)
        if len(sockets) != 2:
            socket.connect_to_server()

    page.clock.install()
    page.route_web_socket("**/api/talk*", connect)
    page.goto(server.url)
    visitor.type(HOURS)
    expect(visitor.replies).to_have_text([OPENS])
    sockets[0].close()
    expect(visitor.notice).to_contain_text("The connection was lost")

    visitor.type(WASH)
    expect(visitor.state).to_have_text("Connecting")
    page.clock.fast_forward(30_000)
    expect(visitor.notice).to_contain_text("cannot be reached")
    visitor.button("Try again").click()
    expect(visitor.replies).to_have_text([OPENS, COSTS])


def test_a_server_that_freezes_while_thinking_gives_the_question_back(page, server):
    sockets, visitor = [], Visitor(page)
    page.clock.install()
    page.route_web_socket("**/api/talk*", lambda socket: sockets.append(socket))
    page.goto(server.url)
    visitor.type(HOURS)
    expect(visitor.state).to_have_text("Connecting")
    for message in ({"type": "ready"}, {"type": "state", "state": "thinking"}):
        sockets[0].send(json.dumps(message))
    expect(visitor.state).to_have_text("Thinking")
    page.clock.fast_forward(30_000)
    expect(visitor.notice).to_contain_text("stopped answering")
    expect(visitor.state).to_have_text("Ready")
    expect(visitor.box).to_have_value(HOURS)


def test_a_question_that_is_too_long_comes_back_to_be_edited(visitor):
    visitor.type(text := "why " * 2000 + "not")
    expect(visitor.notice).to_contain_text("characters")
    expect(visitor.box).to_have_value(text)
    expect(visitor.said).to_have_count(0)
