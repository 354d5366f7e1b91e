"""A message that is left part-way reaches the desk by every way in."""

import json
import uuid

import pytest

from tests.server.harness import Server, eventually, garage
from tests.server.test_twilio import OPENING, PUBLIC, SECRET, speak, stream, webhook
from tests.server.virtual import VirtualCall
from voicerag.assistant import Conversation
from voicerag.server.options import TwilioOptions

BEGUN = "Can I leave a message saying the part has come"
MESSAGE = "the part has come"


@pytest.fixture
def stored():
    return []


@pytest.fixture
def engine(tmp_path, monkeypatch, stored):
    with garage(tmp_path, monkeypatch, {"messages": {}}, stored.append) as engine:
        yield engine


def left(stored, *names):
    eventually(lambda: stored)
    (request,) = stored
    assert not request.confirmed and request.values["message"] == MESSAGE
    return [request.values.get(name) for name in names]


@pytest.mark.parametrize("kind", ["audiosocket", "browser"])
def test_a_hang_up_keeps_even_the_last_words(engine, stored, kind):
    call = VirtualCall(engine, kind)
    call.wait(6)
    call.say(BEGUN, 6)
    call.say("Ann Lee")
    call.call.pipeline.__exit__()
    call.close()
    assert left(stored, "name") == ["Ann Lee"]


def test_a_screen_that_forgets_its_visitor_keeps_their_message(virtual, stored):
    call = virtual("browser")
    call.say(BEGUN, 6)
    call.call.pipeline.forget_caller()
    call.wait(1)
    left(stored)


def test_a_typed_conversation_that_expires(engine, stored):
    times_s = [0]
    with Server(engine, clock=lambda: times_s[-1]) as server:
        server.ask(BEGUN)
        assert not stored
        times_s.append(server.service.limits.conversation_idle_s)
        server.service.conversations.expire()
        left(stored)


def test_a_typed_conversation_when_the_server_stops(engine, stored):
    with Server(engine) as server:
        server.say_to_home_assistant(BEGUN)
    left(stored)


@pytest.mark.parametrize("is_closed", [True, False])
def test_a_python_conversation_that_is_closed_or_let_go(engine, stored, is_closed):
    conversation = Conversation(engine.dialog())
    conversation.ask(BEGUN)
    if is_closed:
        conversation.close()
    else:
        del conversation
    left(stored)


@pytest.mark.parametrize(("given", "kept"), [("2125550142", "2125550142"), ("anonymous", None)])
def test_asterisk_gives_the_callers_number_before_the_call(
    engine, stored, monkeypatch, given, kept
):
    call_id = uuid.uuid4()
    monkeypatch.setattr("tests.server.harness.uuid", type("Ids", (), {"uuid4": lambda: call_id}))
    with Server(engine) as server:
        assert server.request("POST", f"/api/calls/{call_id}", content=given).status_code == 200
        with server.phone() as phone:
            phone.speak(server.speech(BEGUN, 8000))
            phone.listen(until=lambda frame: server.turns)
        assert left(stored, "phone") == [kept]


def test_twilio_gives_it_with_its_first_request(engine, stored):
    with Server(engine, twilio=TwilioOptions(PUBLIC, SECRET)) as server:
        webhook(server, "/twilio/voice")
        with stream(server) as websocket:
            for message in OPENING:
                websocket.send(json.dumps(message))
            speak(server, websocket, BEGUN)
            eventually(lambda: server.turns)
        assert left(stored, "phone") == ["+15555550123"]
