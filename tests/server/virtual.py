"""A call without sockets or threads, on a clock that the test moves."""

import asyncio
import json

import numpy as np

from tests.live.stage import virtual_pipeline
from tests.server.harness import Voice, server_options
from voicerag.live.events import ReplyEnded, ReplyStarted
from voicerag.live.options import Hooks
from voicerag.server.browser_call import BrowserCall
from voicerag.server.phone_call import PhoneCall
from voicerag.server.service import Service
from voicerag.transports.browser import BrowserConnection
from voicerag.transports.connection import CallEnded, Connection, Key
from voicerag.transports.network import FRAME_S
from voicerag.transports.twilio import TwilioConnection

WORD_S = 0.3


class FakeSocket:
    def __init__(self):
        self.sent, self.incoming = [], []

    async def receive(self):
        return json.dumps(self.incoming.pop(0))

    async def send(self, message):
        self.sent.append(message)


class FakeLine(Connection):
    """Like AudioSocket."""

    input_rate = output_rate = 8000
    lead_s, is_continuous = 0.06, True
    receive = close = None

    def __init__(self, socket):
        self._socket = socket

    async def send_audio(self, frame):
        await self._socket.send(frame)


class VirtualCall:
    def __init__(self, engine, kind, **limits):
        engine.models.voice = Voice(WORD_S)
        self.now_s, self.ending, self.events, self.socket = 0.0, None, [], FakeSocket()
        self._recogniser, self._runner = engine.models.recogniser, asyncio.new_event_loop()
        options = server_options({"stall_s": 5, "prompt_after_s": 12, "shutdown_s": 20} | limits)
        self.service = Service(engine, options, print, lambda: self.now_s)
        if kind == "browser":
            self.connection = BrowserConnection(self.socket, 16_000)
            self.call = BrowserCall(self.service, self.connection, is_operator=False)
        else:
            self.connection = (TwilioConnection if kind == "twilio" else FakeLine)(self.socket)
            self.call = PhoneCall(self.service, kind, self.connection, "id")
        transport = self.call.transport
        transport.pipeline = virtual_pipeline(
            engine, transport.mode, Hooks(on_event=self.events.append)
        )
        self.run(self.call.begin())

    def close(self):
        self._runner.close()

    def run(self, step):
        try:
            return self._runner.run_until_complete(step)
        except CallEnded as ended:
            self.ending = self.ending or ended.ending

    def wait(self, duration_s, level=None):
        """Without a `level`, the caller sends no audio at all."""
        for _ in range(round(duration_s / FRAME_S)):
            if self.ending:
                return
            self.now_s += FRAME_S
            if level is not None:
                frame = np.full(round(self.connection.input_rate * FRAME_S), level, np.float32)
                self.run(self.call.take(frame))
            self.run(self.call.tick())

    def say(self, text, then_s=0):
        self.wait(0.6, self._recogniser.speech(text)[0])
        self.wait(then_s)

    def press(self, keys, then_s=0):
        for key in keys:
            self.run(self.call.take(Key(key)))
            self.wait(0.4)
        self.wait(then_s)

    def receive(self, message):
        self.socket.incoming.append(message)
        self.run(self.call.take(self.run(self.connection.receive())))

    def command(self, kind, then_s=0, **fields):
        self.receive({"type": kind, **fields})
        self.wait(then_s)

    def sent(self, kind):
        messages = (message for message in self.socket.sent if isinstance(message, dict))
        return [
            message for message in messages if kind == message.get("type", message.get("event"))
        ]

    @property
    def said(self):
        return [event.text for event in self.events if isinstance(event, ReplyStarted)]

    @property
    def turns(self):
        return [event.turn for event in self.events if isinstance(event, ReplyEnded)]
