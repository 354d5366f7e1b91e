"""A whole server for a made-up garage, on scripted models, and clients written to its protocols."""

import asyncio
import json
import socket
import struct
import threading
import time
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass

import httpx
import numpy as np
from websockets.sync.client import connect
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient

from tests.dialog.scripted import GARAGE
from tests.fakes import fake_models
from tests.live.stage import PATIENCE_S, REPLY_LEVEL, Detector, Recogniser
from voicerag.audio import HEARING_RATE, SPEAKING_RATE
from voicerag.engine import Engine
from voicerag.server.listeners import address_text
from voicerag.server.options import Limits, ServerOptions
from voicerag.server.running import Ports, run_server
from voicerag.server.service import Service
from voicerag.settings import Settings
from voicerag.storage.journal import Journal

TOKEN = "a-token-for-tests-only"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}
HOURS, OPENS = "When does the garage open?", "The garage opens at 9 a.m."
WASH, COSTS = "How much is a wash?", "A wash costs $9."
# So that a slow machine trips no limit that a test did not set itself.
PATIENT = {"stall_s": PATIENCE_S, "request_s": 600, "prompt_after_s": 600, "shutdown_s": 600}


class Voice:
    """A steady level, for `word_s` a word."""

    def __init__(self, word_s=0.02):
        self.word_s = word_s

    def captioned_clauses(self, spoken, prosody=None, budget=None):
        if count := round(len(spoken.split()) * self.word_s * SPEAKING_RATE):
            yield spoken, np.full(count, REPLY_LEVEL, np.float32)

    def clauses(self, spoken):
        return (audio for _, audio in self.captioned_clauses(spoken))

    def warm(self, spoken):
        return False


@contextmanager
def garage(folder, monkeypatch, settings=(), take_request=None, deliver=False, **models):
    """An engine with a journal, whose documents are in folder/kb."""
    (kb := folder / "kb").mkdir(exist_ok=True)
    (kb / "hours.md").write_text(f"# Hours\n\n{OPENS}\n")
    (kb / "wash.md").write_text(f"# Prices\n\n{COSTS}\n")
    settings = Settings.model_validate(
        {
            **GARAGE,
            **dict(settings),
            "reply": {"mode": "read"},
            "retrieval": {"min_confidence": 0, "min_similarity": 0.1},
            "models": {"cache": folder / "cache"},
        }
    )
    scripted = {
        "recogniser": Recogniser(),
        "voice": Voice(),
        "new_detector": Detector,
    }
    with (
        closing(Journal(folder / "journal.sqlite", settings.journal)) as journal,
        Engine(
            kb,
            settings,
            models=fake_models(settings, **scripted | models),
            journal=journal,
            take_request=take_request,
            deliver=deliver,
        ) as engine,
    ):
        yield engine


def server_options(limits=None, **options):
    defaults = {"port": 0, "audiosocket_port": 0, "wyoming_port": 0, "max_callers": 4}
    limits = Limits(**PATIENT | (limits or {}))
    return ServerOptions(token=TOKEN, limits=limits, **defaults | options)


@dataclass
class Clients:
    """Makes clients of the server at these addresses."""

    url: str
    audiosocket: str
    wyoming: str

    def request(self, method, path, **options):
        with httpx.Client(trust_env=False, timeout=PATIENCE_S, verify=False) as client:
            return client.request(method, self.url + path, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def ask(self, text, conversation=None, **options):
        body = {"text": text, "conversation": conversation}
        return self.request("POST", "/api/ask", json=body, **options)

    def websocket(self, path, **options):
        url = self.url.replace("http", "ws", 1) + path
        return connect(url, proxy=None, open_timeout=PATIENCE_S, max_queue=None, **options)

    @contextmanager
    def page(self, path="/api/talk", **options):
        with self.websocket(path, **options) as websocket:
            yield Page(websocket)

    def tcp(self, address):
        host, port = address.rsplit(":", 1)
        return socket.create_connection((host, int(port)), PATIENCE_S)

    @contextmanager
    def phone(self):
        with self.tcp(self.audiosocket) as connection:
            yield Phone(connection)

    def home_assistant(self, event):
        async def exchange():
            host, port = self.wyoming.rsplit(":", 1)
            async with AsyncTcpClient(host, int(port)) as client:
                await client.write_event(event)
                return await client.read_event()

        return asyncio.run(exchange())

    def say_to_home_assistant(self, text, conversation="kitchen"):
        context = {"conversation_id": conversation}
        return self.home_assistant(Transcript(text, context=context).event())


class Server(Clients):
    """Runs on a thread for the length of a `with` block. `turns` are those that it reported."""

    def __init__(self, engine, operator_routes=None, clock=time.monotonic, **options):
        self.engine, self.turns, chosen = engine, [], server_options(**options)
        self.service, self._ports = Service(engine, chosen, self.turns.append, clock), Ports(chosen)
        super().__init__(self._ports.url, *map(address_text, self._ports.tcp.values()))
        self.stop, self._ready = threading.Event(), threading.Event()
        running = run_server(
            self.service, self._ports, self.stop.is_set, operator_routes, self._ready.set
        )
        self._thread = threading.Thread(target=asyncio.run, args=[running], daemon=True)

    def __enter__(self):
        self._thread.start()
        assert self._ready.wait(PATIENCE_S)
        return self

    def __exit__(self, *_):
        self.stop.set()
        self._thread.join(PATIENCE_S)
        self.service.close()
        self._ports.__exit__()
        assert not self._thread.is_alive()

    def speech(self, text, rate=HEARING_RATE):
        """Half a second that the scripted recogniser takes for `text`."""
        return np.full(rate // 2, self.engine.models.recogniser.speech(text)[0])

    def metric(self, name, **labels):
        return self.service.metrics.registry.get_sample_value(f"voicerag_{name}", labels)


class Page:
    def __init__(self, websocket):
        self.websocket, self.messages, self.audio = websocket, [], b""

    def send(self, kind, **fields):
        self.websocket.send(json.dumps({"type": kind, **fields}))

    def speak(self, samples):
        self.websocket.send(pcm(samples))

    def next(self, kind):
        while True:
            message = self.websocket.recv(PATIENCE_S)
            if isinstance(message, bytes):
                self.audio += message
                continue
            self.messages.append(json.loads(message))
            if self.messages[-1]["type"] == kind:
                return self.messages[-1]


class Phone:
    """Asterisk's side of AudioSocket."""

    def __init__(self, connection):
        self.connection, self.id, self.frames = connection, uuid.uuid4(), []
        self.send(0x01, self.id.bytes)

    def send(self, kind, payload=b""):
        self.connection.sendall(struct.pack(">BH", kind, len(payload)) + payload)

    def speak(self, samples):
        self.send(0x10, pcm(samples))

    def listen(self, until=lambda frame: False):
        """Takes audio until it meets `until`, and says whether the server hung up first."""
        while True:
            kind, length = struct.unpack(">BH", self.connection.recv(3, socket.MSG_WAITALL))
            if kind == 0x00:
                return True
            assert (kind, length) == (0x10, 320)
            self.frames.append(np.frombuffer(self.connection.recv(320, socket.MSG_WAITALL), "<i2"))
            if until(self.frames[-1]):
                return False


def pcm(samples):
    return (samples * 32_767).astype("<i2").tobytes()


def eventually(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)
