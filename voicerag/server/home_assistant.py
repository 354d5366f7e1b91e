"""A Wyoming handle service: Home Assistant sends a transcript, and gets the reply as text."""

import asyncio
from contextlib import suppress
from typing import cast

from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong

from voicerag.errors import VoiceragError
from voicerag.server.admission import Refused, too_many_requests
from voicerag.server.call import note_fault
from voicerag.server.rate_limit import TokenBucket
from voicerag.server.service import Service
from voicerag.transports.connection import CallEnded, Ending


class _BoundedReader:
    """An event states its own length, and the library would wait for any amount."""

    def __init__(self, reader: asyncio.StreamReader, limit_bytes: int) -> None:
        self._reader, self._limit_bytes = reader, limit_bytes
        self.readline = reader.readline

    async def readexactly(self, count: int) -> bytes:
        if count > self._limit_bytes:
            raise CallEnded(Ending.BAD_MESSAGE, f"an event was over {self._limit_bytes:,} bytes")
        return await self._reader.readexactly(count)


async def serve_wyoming(
    service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, address: str
) -> None:
    limits = service.limits
    messages = TokenBucket(limits.messages, service.clock)
    with suppress(OSError, asyncio.IncompleteReadError):  # Gone, or out of time.
        try:
            while event := await asyncio.wait_for(_read(service, reader), limits.idle_s):
                if not messages.take():
                    raise CallEnded(Ending.FLOOD, "too many events")
                if reply := await _reply_to(service, event, address):
                    await asyncio.wait_for(_write(reply, writer), limits.stall_s)
        except CallEnded as ended:
            note_fault(service, "wyoming", ended)


async def _read(service: Service, reader: asyncio.StreamReader) -> Event | None:
    bounded = cast(asyncio.StreamReader, _BoundedReader(reader, service.limits.message_bytes))
    try:
        event = await async_read_event(bounded)
        # The library gives None for bad JSON as well as for the end of the stream.
        is_valid = isinstance(event.data, dict) if event else reader.at_eof()
    except (AttributeError, KeyError, TypeError, RecursionError):  # JSON of the wrong shape.
        is_valid = False
    if not is_valid:
        raise CallEnded(Ending.BAD_MESSAGE, "an event was not understood")
    return event


async def _write(event: Event, writer: asyncio.StreamWriter) -> None:
    try:
        await async_write_event(event, writer)
    except UnicodeEncodeError:  # A reply echoes the context that it was given.
        raise CallEnded(Ending.BAD_MESSAGE, "an event's text was not valid Unicode") from None


async def _reply_to(service: Service, event: Event, address: str) -> Event | None:
    if Describe.is_type(event.type):
        return _info(service.engine.settings.name).event()
    if Ping.is_type(event.type):
        return Pong.from_event(event).event()
    if event.type != "transcript":
        return None
    text, context = event.data.get("text"), event.data.get("context")
    context = context if isinstance(context, dict) else None
    try:
        if not service.allowance_of(address).take():
            raise too_many_requests()
        return await _answer(service, text if isinstance(text, str) else "", context, address)
    except (Refused, VoiceragError) as error:
        if isinstance(error, Refused):
            service.count_refusal(error.reason)
        return NotHandled(str(error), context).event()


async def _answer(
    service: Service, text: str, context: dict[str, object] | None, address: str
) -> Event:
    conversation_id = (context or {}).get("conversation_id")
    # With the address, so that two homes that choose the same id stay apart.
    key = f"wyoming {address} {conversation_id}"
    dialog = service.conversations.find(key) or service.engine.dialog()
    if conversation_id:
        service.conversations.keep(key, dialog, address)
    turn = await service.questions.ask(dialog, text, "wyoming", address)
    if not conversation_id:
        service.conversations.end(dialog)
    if turn.outcome == "refused" and not dialog.expects_answer:
        return NotHandled(turn.reply, context).event()
    return Handled(turn.reply, context, continue_conversation=dialog.expects_answer).event()


def _info(name: str) -> Info:
    attribution = Attribution(name="voicerag", url="")
    about = f"Answers from the documents of {name}" if name else "Answers from your documents"
    model = HandleModel(name or "documents", attribution, True, about, None, ["en"])
    return Info(handle=[HandleProgram("voicerag", attribution, True, about, None, [model])])
