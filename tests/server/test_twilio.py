"""Against Twilio's documented messages; it has not met the real service."""

import base64
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus

from tests.live.stage import PATIENCE_S
from tests.server.harness import HOURS, OPENS, Server, eventually
from voicerag.server.options import TwilioOptions
from voicerag.transports.connection import Ending
from voicerag.transports.twilio import decode_mu_law, encode_mu_law, signature

PUBLIC, SECRET = "https://voice.example.org", "auth-token"
STREAM_URL = "wss://voice.example.org/twilio/stream"
FORMAT = {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1}
OPENING = (
    {"event": "connected", "protocol": "Call", "version": "1.0.0"},
    {
        "event": "start",
        "sequenceNumber": "1",
        "streamSid": "MZ1",
        "start": {
            "streamSid": "MZ1",
            "accountSid": "AC1",
            "callSid": "CA1",
            "tracks": ["inbound"],
            "customParameters": {},
            "mediaFormat": FORMAT,
        },
    },
)


@pytest.fixture
def server(engine):
    twilio = TwilioOptions(PUBLIC, SECRET, "+15555550100")
    with Server(engine, twilio=twilio, max_callers=1) as server:
        yield server


def webhook(server, path, secret=SECRET, **more):
    fields = {"CallSid": "CA1", "From": "+15555550123", "FromCity": "SÃO PAULO", "FromZip": ""}
    fields |= more
    headers = {"X-Twilio-Signature": signature(secret, PUBLIC + path, fields.items())}
    return server.request("POST", path, data=fields, headers=headers)


def verbs(response):
    return [element.tag for element in ElementTree.fromstring(response.content)]


def stream(server, secret=SECRET):
    headers = {"X-Twilio-Signature": signature(secret, STREAM_URL)}
    return server.websocket("/twilio/stream", additional_headers=headers)


def test_the_signature_matches_the_example_that_twilio_publishes():
    fields = {"CallSid": "CA1234567890ABCDE", "Digits": "1234", "From": "+14158675309"}
    fields |= {"To": "+18005551212", "Caller": "+14158675309"}
    signed = signature("12345", "https://mycompany.com/myapp.php?foo=1&bar=2", fields.items())
    assert signed == "RSOYDt4T1cUTdK1PDd93/VVr8B8="


def test_mu_law_is_that_of_g711():
    assert encode_mu_law(np.array([0, 1, -1, 2], np.float32)) == b"\xff\x80\x00\x80"
    assert list(decode_mu_law(b"\xff\x80\x00") * 32_768) == [0, 32_124, -32_124]


def test_wrong_signatures_are_refused(server):
    assert webhook(server, "/twilio/voice", "wrong").status_code == 403
    assert server.request("POST", "/twilio/after").status_code == 403
    with pytest.raises(InvalidStatus, match="403"), stream(server, "wrong"):
        pass


@pytest.mark.parametrize(("last_words", "verb"), [("goodbye", "Hangup"), ("operator", "Dial")])
def test_a_whole_call(server, last_words, verb):
    answer = webhook(server, "/twilio/voice")
    assert verbs(answer) == ["Connect", "Redirect"] and STREAM_URL in answer.text
    with stream(server) as websocket:
        for message in OPENING:
            websocket.send(json.dumps(message))
        assert json.loads(websocket.recv(PATIENCE_S))["event"] == "media"
        assert verbs(webhook(server, "/twilio/voice")) == ["Say", "Dial"]
        speak(server, websocket, HOURS)
        eventually(lambda: server.turns)
        speak(server, websocket, last_words)
        for message in map(json.loads, websocket):
            assert message["streamSid"] == "MZ1"
            if message["event"] == "mark":
                websocket.send(json.dumps(message))
    assert server.turns[0].reply == OPENS
    assert verbs(webhook(server, "/twilio/after")) == [verb]


@pytest.mark.parametrize(
    ("caller", "is_withheld"),
    [("+15555550123", False), ("Anonymous", True), ("+266696687", True), ("", True)],
)
def test_a_withheld_number_is_not_kept_and_is_transferred_as_ours(server, caller, is_withheld):
    fields = {"From": caller, "To": "+15555550199"}
    webhook(server, "/twilio/voice", **fields)
    assert server.service.callers_numbers.get("CA1") == (None if is_withheld else caller)
    [dial] = ElementTree.fromstring(webhook(server, "/twilio/after", **fields).content)
    assert dial.text == "+15555550100"
    assert dial.get("callerId") == ("+15555550199" if is_withheld else None)


def speak(server, websocket, text):
    payload = base64.b64encode(encode_mu_law(server.speech(text, 8000))).decode()
    media = {"track": "inbound", "chunk": "1", "timestamp": "5", "payload": payload}
    websocket.send(json.dumps({"event": "media", "streamSid": "MZ1", "media": media}))


def echo_marks(call, duration_s):
    for _ in range(round(duration_s * 10)):
        call.wait(0.1)
        call.receive(call.sent("mark")[-1] if call.sent("mark") else OPENING[0])


def test_speech_over_a_reply_sends_clear(virtual):
    call = virtual("twilio")
    echo_marks(call, 1)
    call.say(HOURS)
    assert len(call.sent("clear")) == 1


def test_it_hangs_up_only_once_the_goodbye_was_played(virtual):
    call = virtual("twilio")
    echo_marks(call, 6)
    call.say("goodbye", 4)
    assert call.said[-1] == "Goodbye." and call.ending is None
    echo_marks(call, 0.3)
    assert call.ending is Ending.GOODBYE


def test_a_reply_that_is_not_played_is_held_and_the_call_dropped(virtual):
    call = virtual("twilio")
    call.wait(10)
    assert len(call.sent("media")) * 0.02 <= 1.02 and call.ending is Ending.STALLED


def test_keys_reach_the_conversation(virtual):
    call = virtual("twilio")
    for digit in "0#":
        call.receive({"event": "dtmf", "dtmf": {"track": "inbound_track", "digit": digit}})
    echo_marks(call, 4)
    assert call.ending is Ending.HANDOFF
