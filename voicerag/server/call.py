"""The life of one call: a connection joined to a pipeline, within the server's limits."""

import asyncio
import logging
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from typing import Any, Generic

import numpy as np

from voicerag.audio import Samples
from voicerag.dialog.caller import NOT_ON_PHONE, Caller
from voicerag.live.events import Event, ReplyEnded, StageFailed
from voicerag.live.options import Hooks, Mode
from voicerag.live.pipeline import Pipeline
from voicerag.server.admission import Refused
from voicerag.server.metrics import Channel
from voicerag.server.rate_limit import TokenBucket
from voicerag.server.service import Service
from voicerag.transports.connection import CallEnded, Connection, Control, Ending
from voicerag.transports.network import FRAME_S, NetworkTransport

log = logging.getLogger(__name__)

_FAULTS = (Ending.FLOOD, Ending.BAD_MESSAGE, Ending.STALLED)
_FAREWELL_S = 10
_CLOSING_S = 1


class Call(ABC, Generic[Control]):
    """Runs on the event loop, and never blocks it: models work on the pipeline's threads."""

    def __init__(
        self,
        service: Service,
        channel: Channel,
        connection: Connection[Control],
        captions: bool,
        caller: Caller = NOT_ON_PHONE,
    ) -> None:
        self.service, self.channel, self.clock = service, channel, service.clock
        self._connection, self._limits = connection, service.limits
        # Browsers and telephones cancel their own echo, and only they know its delay.
        mode = Mode(captions=captions, cancels_echo=False, warms_models=False, caller=caller)
        self.transport = NetworkTransport(connection, mode, self.clock)
        self._messages = TokenBucket(self._limits.messages, self.clock)
        self._audio_s = TokenBucket(self._limits.audio_s, self.clock)
        self._commands = TokenBucket(self._limits.commands, self.clock)
        self._began_at_s = self._turn_at_s = self._flowed_at_s = self.clock()
        self._stop_by_s = float("inf")
        self._was_quiet = False
        self._leaving: tuple[Ending, float] | None = None

    @property
    def pipeline(self) -> Pipeline:
        return self.transport.pipeline

    @property
    def is_quiet(self) -> bool:
        """Nobody is speaking or about to, and the caller has heard all that was sent."""
        return self._was_quiet and not (self.pipeline.busy or self.transport.is_playing)

    @abstractmethod
    async def begin(self) -> None: ...

    @abstractmethod
    async def on_control(self, control: Control) -> None: ...

    @abstractmethod
    async def on_event(self, event: Event) -> None: ...

    @abstractmethod
    async def on_tick(self) -> None: ...

    def farewell(self, ending: Ending) -> str:
        return ""

    async def turn_away(self, ending: Ending) -> None:
        await self.hang_up(ending)

    async def hang_up(self, ending: Ending) -> None:
        await close_connection(self._connection, ending)

    async def run(self, address: str | None = None) -> None:
        """Take a line, hold the call and free all that it held, whatever the caller does."""
        try:
            with self.service.lines.hold(self.channel, address):
                await self._hold_call()
        except Refused as refusal:
            self.service.count_refusal(refusal.reason)
            await self.turn_away(Ending(refusal.reason))

    def leave(self, ending: Ending) -> None:
        """Stop listening, and end once the farewell has been heard."""
        if self._leaving is None:
            self._leaving = ending, self.clock() + _FAREWELL_S
            if text := self.farewell(ending):
                self.pipeline.say(text)

    async def take(self, message: Samples | Control | None) -> None:
        if not self._messages.take():
            raise CallEnded(Ending.FLOOD, "too many messages")
        if isinstance(message, np.ndarray):
            if not self._audio_s.take(len(message) / self._connection.input_rate):
                raise CallEnded(Ending.FLOOD, "audio came faster than it is spoken")
            if not self._leaving:
                self.transport.hear(message)
        elif message is not None:
            if not self._commands.take():
                raise CallEnded(Ending.FLOOD, "too many commands or keys")
            if not self._leaving:
                await self.on_control(message)

    async def tick(self) -> None:
        """One frame's work. Raises CallEnded when the call is over."""
        if self.service.is_hurried:
            raise CallEnded(Ending.SHUTDOWN)
        self.transport.pump()
        # Read before the events, so that those of a reply that has just ended are not missed.
        self._was_quiet = not self.pipeline.busy
        for event in self.pipeline.take_events():
            if isinstance(event, ReplyEnded):
                self._turn_at_s = self.clock()
            await self.on_event(event)
        await self.transport.send_due()
        if self._leaving is None:
            await self.on_tick()
            self._apply_limits()
        elif self.is_quiet or self.clock() > self._leaving[1]:
            raise CallEnded(self._leaving[0])

    def _apply_limits(self) -> None:
        now_s, limits = self.clock(), self._limits
        is_over_time = now_s - self._began_at_s > limits.call_s
        if self.service.lines.is_closing or is_over_time:
            # The turn under way is answered first, if that does not take too long.
            self._stop_by_s = min(self._stop_by_s, now_s + limits.shutdown_s)
            if self.is_quiet or now_s > self._stop_by_s:
                self.leave(Ending.TOO_LONG if is_over_time else Ending.SHUTDOWN)
        elif (
            now_s - self._turn_at_s > limits.idle_s + self.pipeline.dialog.grace_s and self.is_quiet
        ):
            self.leave(Ending.SILENCE)
        if not self.transport.is_held_up:
            self._flowed_at_s = now_s
        elif now_s - self._flowed_at_s > limits.stall_s:
            raise CallEnded(Ending.STALLED, "the reply was not being played")

    async def _hold_call(self) -> None:
        stack, pipeline, ending = ExitStack(), None, Ending.ERROR
        connecting = self.transport.connect(self.service.engine, Hooks(on_event=self._record))
        try:
            pipeline = await asyncio.to_thread(stack.enter_context, connecting)
            self.service.pipelines.add(pipeline)
            await self.begin()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._read())
                tasks.create_task(self._keep_time())
        except* CallEnded as group:
            ended = group.exceptions[0]
            assert isinstance(ended, CallEnded)
            ending = note_fault(self.service, self.channel, ended)
        except* Exception:
            log.exception("A call by %s failed.", self.channel)
        finally:
            self.service.metrics.calls.labels(self.channel, ending).inc()
            try:
                await asyncio.gather(self.hang_up(ending), asyncio.to_thread(stack.close))
            finally:
                self.service.pipelines -= {pipeline}

    async def _read(self) -> None:
        while True:
            await self.take(await self._connection.receive())
            await asyncio.sleep(0)  # Buffered messages would otherwise hold up other callers.

    async def _keep_time(self) -> None:
        while True:
            try:
                async with asyncio.timeout(self._limits.stall_s):
                    await self.tick()
            except TimeoutError:
                raise CallEnded(Ending.STALLED, "what was sent was not being read") from None
            except CallEnded as ended:
                if ended.ending is Ending.HUNG_UP:
                    # The caller's last words may be unread. Reading them ends the call sooner.
                    await asyncio.sleep(_CLOSING_S)
                raise
            await asyncio.sleep(FRAME_S - (self.clock() - self._began_at_s) % FRAME_S)

    def _record(self, event: Event) -> None:
        """On the pipeline's threads, so that a turn cut short by a hang-up is reported too."""
        if isinstance(event, ReplyEnded):
            self.service.report(self.channel, event.turn)
            self.service.metrics.gaps.inc(event.gap_s)
        elif isinstance(event, StageFailed):
            self.service.metrics.failures.inc()


def note_fault(service: Service, channel: Channel, ended: CallEnded) -> Ending:
    if ended.ending in _FAULTS:
        service.count_refusal(ended.ending)
        log.warning("Dropped a caller by %s: %s.", channel, ended.detail)
    return ended.ending


async def close_connection(connection: Connection[Any], ending: Ending) -> None:
    with suppress(CallEnded, OSError):  # A timeout is an OSError too.
        async with asyncio.timeout(_CLOSING_S):
            await connection.close(ending)
