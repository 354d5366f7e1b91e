import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from wyoming.event import Event
from wyoming.info import Describe, Info

from tests.server.harness import COSTS, HOURS, OPENS, OPERATOR, WASH
from voicerag.live.replies import APOLOGY
from voicerag.server.records import record_for
from voicerag.turn import Candidate, Check, Citation, Draft, Turn


def test_the_page_and_health(server):
    assert "<html" in server.get("/").text
    assert [server.get(path).text for path in ("/healthz", "/readyz")] == ["ok", "ready"]
    assert server.get("/api/about").json()["name"] == "the garage"
    assert server.get("/nothing").status_code == 404
    with pytest.raises(InvalidStatus, match="403"), server.websocket("/nothing"):
        pass


def test_typed_conversations_stay_apart(server):
    first, second = server.ask(HOURS).json(), server.ask(WASH).json()
    again = [server.ask("say that again", turn["conversation"]).json() for turn in (first, second)]
    assert [(turn["reply"], turn["number"]) for turn in again] == [(OPENS, 2), (COSTS, 2)]
    assert server.ask(HOURS, "made-up").status_code == 404


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, OPERATOR])
def test_only_the_tokens_holder_is_given_the_passages_that_were_weighed(server, headers):
    with server.page(additional_headers=headers) as page:
        page.send("text", text=HOURS)
        records = [page.next(kind)["record"] for kind in ("reply", "turn")]
    for record in (*records, server.ask(HOURS, headers=headers).json()):
        assert record["citations"] == [{"source": "hours", "evidence": OPENS}]
        assert bool(record["candidates"]) == (headers == OPERATOR)


@pytest.mark.parametrize("outcome", ["refused", "clarify"])
def test_a_public_record_keeps_its_fields_and_no_unspoken_text(outcome):
    checks = (Check("terms", False, "secret"),)
    turn = Turn(
        **dict.fromkeys(("heard", "query", "reply"), ""),
        **dict.fromkeys(("source", "evidence"), "secret"),
        outcome=outcome,
        citations=(Citation("secret", "secret"),),
        checks=checks,
        drafts=(Draft("secret", checks),),
        candidates=(Candidate("secret", "secret", 1, 1),),
    )
    record = record_for(turn, is_operator=False)
    assert "secret" not in str(record)
    assert record["checks"] == [{"name": "terms", "passed": False, "detail": ""}]
    assert record.keys() >= {"source", "evidence", "citations", "drafts", "candidates", "task"}


def test_bad_questions_are_explained(server):
    bodies = b"", b"[]", b'{"text": 5}', b"\xff", b'{"text": "\\ud800"}', b'{"text": " "}'
    for body in (*bodies, b"[" * 50_000, b'{"text": "%s"}' % (b"x" * 2001)):
        response = server.request("POST", "/api/ask", content=body)
        assert response.status_code == 400 and response.json()["detail"].endswith(".")
    for body in (b" " * 70_000, iter([b" " * 70_000])):
        response = server.request("POST", "/api/ask", content=body)
        assert response.status_code == 413 and response.json()["detail"]


def test_a_typed_question_that_fails_gets_an_apology(server, engine, caplog):
    engine.models.judge.score = lambda prompt: 1 / 0
    response, event = server.ask(HOURS), server.say_to_home_assistant(HOURS)
    assert (response.status_code, response.json()["detail"]) == (500, APOLOGY)
    assert (event.type, event.data["text"]) == ("not-handled", APOLOGY)
    assert server.metric("refusals_total", reason="error") == 2
    assert "ZeroDivisionError" in caplog.text


def test_metrics_count_turns_and_refusals_but_hold_no_words(server):
    server.ask(HOURS)
    server.get("/metrics")
    report = server.get("/metrics", headers=OPERATOR).text
    assert 'voicerag_turns_total{channel="http",outcome="answered"} 1.0' in report
    assert 'voicerag_stage_seconds_count{stage="retrieve"} 1.0' in report
    assert 'voicerag_refusals_total{reason="token"} 1.0' in report
    assert "garage" not in report


def test_a_microphone_at_another_rate(server):
    with server.page("/api/talk?rate=44100") as page:
        page.speak(server.speech(HOURS, 44_100))
        assert page.next("turn")["record"]["heard"] == HOURS
    with server.page("/api/talk?rate=7") as page:
        assert "rate" in page.next("closed")["message"]


def test_a_reply_lasts_as_long_at_the_rate_that_was_asked_for(server):
    durations_s = []
    for query, rate in [("", 22_050), ("?output_rate=48000", 48_000)]:
        with server.page(f"/api/talk{query}") as page:
            assert page.next("ready")["output_rate"] == rate
            page.speak(server.speech(HOURS))
            page.next("turn")
            # The turn is sent once it is stored, which may be before or after the page falls idle.
            while [each["state"] for each in page.messages if "state" in each][-1] != "idle":
                page.next("state")
        durations_s.append(len(page.audio) / 2 / rate)
    assert 0 < durations_s[0] == pytest.approx(durations_s[1], rel=0.25)


def test_an_unknown_output_rate_is_refused(server):
    with server.page("/api/talk?output_rate=7") as page:
        assert "output_rate" in page.next("closed")["message"]


@pytest.mark.parametrize("rubbish", ["{", '{"type": "dance"}', '{"type": "text"}', b"odd"])
def test_rubbish_on_the_websocket_ends_only_that_call(server, rubbish):
    with server.page() as page, server.page() as other:
        page.websocket.send(rubbish)
        assert page.next("closed")["reason"] == "bad-message"
        other.send("text", text=HOURS)
        assert other.next("reply")["text"] == OPENS


def test_an_oversized_message_closes_the_websocket(server):
    with server.page() as page, pytest.raises(ConnectionClosed, match="1009"):
        page.websocket.send(bytes(70_000))
        page.next("closed")


def test_home_assistant_finds_the_service(server):
    [program] = Info.from_event(server.home_assistant(Describe().event())).handle
    assert program.installed and program.models[0].languages == ["en"]


def test_home_assistant_keeps_a_conversation_by_its_id(server):
    asked = server.say_to_home_assistant("cancel my service")
    assert asked.type == "handled" and asked.data["continue_conversation"]
    assert asked.data["context"] == {"conversation_id": "kitchen"}
    assert server.say_to_home_assistant(HOURS, "hall").data["text"] == OPENS
    assert "Is that right?" in server.say_to_home_assistant("ABC123").data["text"]


def test_home_assistant_is_told_what_was_not_handled(server):
    assert server.say_to_home_assistant("Who painted the ceiling?").type == "not-handled"
    empty = server.home_assistant(Event("transcript", {"text": 5, "context": []}))
    assert empty.type == "not-handled" and "empty" in empty.data["text"]


def test_rubbish_on_the_tcp_ports_is_dropped_at_once(server, caplog):
    for_wyoming = b"[]\n", b"{}\n", b'{"type": "transcript", "data_length": 999999999}\n'
    for_wyoming += b'{"type": "transcript", "data": 1}\n', b"nonsense\n\n"
    for_wyoming += (b'{"type": "ping", "data": {"text": "\\ud800"}}\n',)
    for rubbish in for_wyoming:
        with server.tcp(server.wyoming) as connection:
            connection.sendall(rubbish)
            assert connection.recv(1) == b""
    for rubbish in (b"GET / HTTP/1.1\r\n", b"\x01\x00\x01x", b"\x10\x00\x02xx"):
        with server.tcp(server.audiosocket) as connection:
            connection.sendall(rubbish)
            assert connection.recv(3) == b"\0\0\0"
    assert server.metric("refusals_total", reason="bad-message") == 9
    assert "Traceback" not in caplog.text
