import base64
import json
import logging
import threading
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voicerag.cli.requests import run
from voicerag.errors import VoiceragError
from voicerag.settings.load import load_settings
from voicerag.storage.delivery import RequestDeliverer, deliver_due
from voicerag.storage.requests import Request, open_requests

REQUEST = Request(id="r1", at="", task="t", values={"name": 'Zoë "Z"'}, conversation="c")
HANG_UP, STALL = "hang up", "stall"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((self.path, self.headers, json.loads(body)))
        answer = self.server.answers.pop(0)
        if answer == STALL:
            self.server.finished.wait()
        elif answer != HANG_UP:
            self.send_response(answer, f"About {self.path}")
            self.send_header("Location", self.server.location)
            self.end_headers()

    def do_GET(self):
        self.server.gets.append(self.path)
        self.send_response(self.server.answers.pop(0))
        self.send_header("Location", self.server.location)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.posts, server.answers, server.finished = [], [], threading.Event()
        server.gets, server.location = [], "/elsewhere"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def configure(kb, lines):
    (kb / "voicerag.toml").write_text(f"[requests]\n{lines}")
    return load_settings(kb)


@pytest.fixture
def settings(server, tmp_path):
    url = f"http://desk:s3cret@127.0.0.1:{server.server_port}/s3cret?key=s3cret"
    return configure(tmp_path, f'url = "{url}"')


@pytest.fixture
def store(settings, tmp_path):
    store = open_requests(tmp_path, settings)
    store.add(REQUEST, deliver=True)
    return store


def test_a_request_is_posted_once_as_json_with_its_id_as_the_key(server, store, tmp_path):
    server.answers = [204]
    for _ in range(2):
        run(kb=tmp_path, deliver=True)
    ((path, headers, body),) = server.posts
    assert (path, body) == ("/s3cret?key=s3cret", asdict(REQUEST))
    assert (headers["Content-Type"], headers["Idempotency-Key"]) == ("application/json", "r1")
    assert headers["Authorization"] == f"Basic {base64.b64encode(b'desk:s3cret').decode()}"


@pytest.mark.parametrize(
    ("answer", "error"),
    [(500, "500"), (404, "404"), (301, "has moved"), (HANG_UP, "reach")],
)
def test_a_failure_is_retried_with_the_same_key_and_the_url_stays_secret(
    server, settings, store, tmp_path, caplog, answer, error
):
    caplog.set_level(logging.INFO)
    server.answers = [answer, 200]
    assert deliver_due(store, settings.requests, tmp_path) == 1
    assert error in store.records()[0]["error"] and len(server.posts) == 1
    assert b"s3cret" not in store.path.read_bytes()
    RequestDeliverer(store, settings.requests, tmp_path).close()
    assert [headers["Idempotency-Key"] for _, headers, _ in server.posts] == ["r1", "r1"]
    assert store.records()[0]["delivery"] == "delivered"
    assert "s3cret" not in caplog.text + repr(settings)


@pytest.mark.parametrize(("status", "posts"), [(302, 1), (303, 1), (307, 2), (308, 2)])
def test_a_redirect_is_followed_as_a_browser_would(
    server, settings, store, tmp_path, status, posts
):
    server.answers = [status, 200]
    for _ in range(2):
        assert deliver_due(store, settings.requests, tmp_path) == 0
    assert [body for *_, body in server.posts] == [asdict(REQUEST)] * posts
    assert server.gets == ["/elsewhere"] * (2 - posts)


@pytest.mark.parametrize(
    ("location", "answers", "error"),
    [
        ("/s3cret/", [302, 200], "has moved"),
        ("/login?next=%2Fs3cret", [302, 200], "sign in"),
        ("/elsewhere", [303, 500], "500"),
        ("/elsewhere", [302] * 10, "without end"),
    ],
)
def test_a_redirect_that_is_no_receipt_loses_nothing(
    server, settings, store, tmp_path, location, answers, error
):
    server.location, server.answers = location, list(answers)
    assert deliver_due(store, settings.requests, tmp_path) == 1
    (record,) = store.records()
    assert record["delivery"] == "pending" and error in record["error"]
    assert "s3cret" not in record["error"]


def test_a_server_that_never_answers_is_given_up_on(server, settings, store, tmp_path):
    server.answers = [STALL]
    hasty = settings.requests.model_copy(update={"timeout_s": 0.2})
    assert deliver_due(store, hasty, tmp_path) == 1
    assert "longer than 0.2 s" in store.records()[0]["error"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('url = "example.org/s3cret"', "whole address"),
        ('url = "ftp://example.org/s3cret"', "whole address"),
        ('url = ["https://example.org/s3cret"]', "whole address"),
        ('url = "https://example.org/s3cret"\ncommand = ["./notify"]', "not both"),
    ],
)
def test_a_mistake_is_named_without_quoting_the_url(tmp_path, lines, message):
    with pytest.raises(VoiceragError, match=message) as raised:
        configure(tmp_path, lines)
    assert "s3cret" not in str(raised.value)
