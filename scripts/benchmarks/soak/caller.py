"""Callers on the web page's WebSocket, who speak as fast as the server's limits let them."""

import asyncio
import json
import random
import time
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from voicerag.audio import HEARING_RATE, Samples
from voicerag.server.options import Limits, Rate
from voicerag.server.rate_limit import TokenBucket
from voicerag.transports.connection import encode_pcm

_BLOCK_S = 0.1
_BLOCK_SAMPLES = round(_BLOCK_S * HEARING_RATE)
_SPEED = 3
_SILENCE_BLOCKS = 5
# Hurried speech that began sooner after a reply would lie within its echo, and might pass for it.
_BREATH_S = 0.4
_PATIENCE_S = 30
_MESSAGES_SHOWN = 6
# A second inside the server's own burst, since it reads later than the caller sends.
_AUDIO_RATE = Rate(Limits().audio_s.per_s, Limits().audio_s.burst - 1)
_MOST_TURNS, _LONG_CALL_TURNS, _LONG_CALL_CHANCE = 7, 40, 0.01
_HEARS_OUT_CHANCE, _VANISH_CHANCE = 0.03, 0.3
_MOMENTS = ("speaking", "waiting", "listening")


def in_blocks(speech: Samples) -> list[bytes]:
    """With the silence after it that ends a turn."""
    padding = -len(speech) % _BLOCK_SAMPLES + _SILENCE_BLOCKS * _BLOCK_SAMPLES
    return [*map(encode_pcm, np.pad(speech, (0, padding)).reshape(-1, _BLOCK_SAMPLES))]


@dataclass
class Tally:
    """A turn is `sent` if its caller stays for the reply."""

    sent: int = 0
    answered: list[dict[str, Any]] = field(default_factory=list)
    calls: int = 0
    vanished: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)


class Callers:
    def __init__(self, url: str, questions: list[list[bytes]]) -> None:
        self._url, self._questions = f"{url.replace('http', 'ws', 1)}/api/talk", questions
        self._chance = random.Random(0)
        # The judge is shown the call so far, so calls in ever new orders could never be replayed.
        self._scripts = [
            [first, *self._chance.choices(questions, k=_MOST_TURNS - 1)] for first in questions
        ]
        self._planned = 0
        self.tally = Tally()

    async def ask_each_once(self) -> None:
        """A call for each, alone, so that the models' first runs do not all queue at once."""
        for question in self._questions:
            self._planned += 1
            await self._call([question], vanishing=None)

    async def call_until(self, turns: int) -> None:
        """One call after another. Run several of these at once."""
        chance = self._chance
        while (left := turns - self._planned) > 0:
            is_long = chance.random() < _LONG_CALL_CHANCE
            count = min(left, _LONG_CALL_TURNS if is_long else chance.randint(1, _MOST_TURNS))
            self._planned += count
            moment = chance.choice(_MOMENTS) if chance.random() < _VANISH_CHANCE else None
            *questions, last = islice(cycle(chance.choice(self._scripts)), count + 1)
            await self._call(questions, (last, moment) if moment else None)

    async def _call(
        self, questions: list[list[bytes]], vanishing: tuple[list[bytes], str] | None
    ) -> None:
        """`vanishing` is one more question, and the moment in it at which the caller goes."""
        self.tally.calls += 1
        try:
            async with connect(self._url, proxy=None, compression=None, max_queue=None) as socket:
                call = _Call(socket)
                await call.expect("ready")
                for question in questions:
                    await self._ask(call, question)
                    await call.listen(to_the_end=self._chance.random() < _HEARS_OUT_CHANCE)
                if vanishing:
                    await call.vanish(*vanishing)
                    self.tally.vanished[vanishing[1]] += 1
        except (_Fault, ConnectionClosed, TimeoutError) as fault:
            self.tally.faults[str(fault)] += 1

    async def _ask(self, call: "_Call", question: list[bytes]) -> None:
        self.tally.sent += 1
        try:
            await call.say(question)
            self.tally.answered.append((await call.expect("reply"))["record"])
        except asyncio.CancelledError:
            self.tally.sent -= 1  # The run was stopped, so the caller did not stay.
            raise


class _Fault(Exception):
    """The server ended the call, apologised in place of a reply, or gave none."""


class _Call:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._allowance = TokenBucket(_AUDIO_RATE, time.monotonic)
        self._latest: deque[str] = deque(maxlen=_MESSAGES_SHOWN)

    async def say(self, blocks: list[bytes]) -> None:
        # All of it at once, since a wait in mid-sentence would end the turn.
        while not self._allowance.take(len(blocks) * _BLOCK_S):
            await asyncio.sleep(_BLOCK_S)
        for block in blocks:
            await self._socket.send(block)
            await asyncio.sleep(_BLOCK_S / _SPEED)

    async def expect(self, kind: str) -> dict[str, Any]:
        """The next message of this type; a piece of the reply has the type "audio"."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_S):
                while (message := await self._receive())["type"] != kind:
                    pass
                return message
        raise _Fault(f"no {kind} came after: {' | '.join(self._latest)}")

    async def _receive(self) -> dict[str, Any]:
        if isinstance(data := await self._socket.recv(), bytes):
            return {"type": "audio"}
        message: dict[str, Any] = json.loads(data)
        if message["type"] == "closed" or message.get("record", True) is None:
            raise _Fault(message.get("reason") or message["text"])
        if message["type"] != "progress":
            self._latest.append(
                f"{message['type']} {message.get('text', message.get('state', ''))}"
            )
        return message

    async def listen(self, *, to_the_end: bool) -> None:
        await self.expect("audio")
        if not to_the_end:
            await self._socket.send(json.dumps({"type": "interrupt"}))
        await self.expect("turn")
        await asyncio.sleep(_BREATH_S)

    async def vanish(self, question: list[bytes], moment: str) -> None:
        """In the middle of one more turn, without closing the WebSocket."""
        speech = question[:-_SILENCE_BLOCKS]
        cuts = {"speaking": speech[: len(speech) // 2], "waiting": question[: len(speech) + 2]}
        await self.say(cuts.get(moment, question))
        if moment == "listening":
            await self.expect("audio")
        self._socket.transport.abort()
