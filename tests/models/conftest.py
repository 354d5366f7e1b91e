import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from voicerag.models import download, transfer


class Publisher(ThreadingHTTPServer):
    """Stands in for the model hub and Vosk's site, serving `files` by their last path part."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.half_sent = threading.Event()
        self.may_finish = threading.Event()
        self.may_finish.set()
        self.hangs_up = False
        self.takes_ranges = False
        self.headers = {}
        self.statuses, self.head_statuses = [], []
        self.redirects_to = None
        self.received = []

    def handle_error(self, request, client_address):
        """Some tests kill their client."""


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, name))
        self.server.received.append(self.headers)
        body = self.server.files.get(name, b"")
        status, headers = 200 if body else 404, self.server.headers
        if statuses := self.server.statuses if self.command == "GET" else self.server.head_statuses:
            status, body = statuses.pop(0), b""
        elif self.command == "GET" and self.server.redirects_to:
            status, body = 302, b""
            headers = {**headers, "Location": f"{self.server.redirects_to}/{name}"}
        elif self.server.takes_ranges and (asked := self.headers["Range"]):
            first, last = asked.removeprefix("bytes=").split("-")
            body = body[int(first) : int(last or len(body)) + 1]
            status = 206 if body else 416
        self.send_response(status)
        for header, value in headers.items():
            self.send_header(header, value)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        self.wfile.write(body[: len(body) // 2])
        self.server.half_sent.set()
        self.server.may_finish.wait(30)
        if not self.server.hangs_up or len(body) == 1:
            self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def other_host():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    """A local publisher and an empty cache, for this process and its children."""
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(download, "VOSK_MODELS_URL", server.url)
        monkeypatch.setattr(transfer, "_PAUSE_S", 0)
        yield server
        server.may_finish.set()
        server.shutdown()
