"""A conversation with the web page: its commands, and what it is told to show."""

from functools import partial
from typing import Any

from voicerag.dialog.conversation import MAX_QUESTION_CHARACTERS, check_question
from voicerag.dialog.lines import greeting
from voicerag.errors import VoiceragError
from voicerag.live.events import (
    ConversationEnded,
    Event,
    PartialTranscript,
    ReplyEnded,
    ReplyStarted,
)
from voicerag.server.call import Call
from voicerag.server.records import record_for
from voicerag.server.service import Service
from voicerag.transports.browser import BrowserConnection, Command, Sound, Text

_MAX_UNANSWERED = 3


class BrowserCall(Call[Command]):
    def __init__(self, service: Service, page: BrowserConnection, *, is_operator: bool) -> None:
        super().__init__(service, "browser", page, captions=True)
        self._page, self._record_for = page, partial(record_for, is_operator=is_operator)
        self._shown: dict[str, dict[str, Any]] = {}

    async def begin(self) -> None:
        settings = self.service.engine.settings
        await self._page.send(
            "ready",
            name=settings.name,
            greeting=greeting(settings),
            input_rate=self._page.input_rate,
            output_rate=self._page.output_rate,
            max_characters=MAX_QUESTION_CHARACTERS,
        )

    async def on_control(self, control: Command) -> None:
        pipeline = self.pipeline
        if isinstance(control, Text):
            await self._take_text(control.text)
        elif isinstance(control, Sound):
            pipeline.set_muted(not control.on)
        elif control.type == "greet":
            if not pipeline.busy:
                pipeline.say(greeting(self.service.engine.settings))
        elif control.type == "hold":
            pipeline.hold_turn()
        elif control.type == "release":
            pipeline.release_turn()
        elif control.type == "interrupt":
            pipeline.interrupt()
        else:
            pipeline.forget_caller()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, PartialTranscript):
            await self._page.send("caption", text=event.text)
        elif isinstance(event, ReplyStarted):
            record = self._record_for(event.turn) if event.turn else None
            cited = [each["source"] for each in record["citations"]] if record else []
            titles = {source: self.service.engine.index.titles.get(source) for source in cited}
            await self._page.send("reply", text=event.text, record=record, titles=titles)
            self._shown.pop("progress", None)
        elif isinstance(event, ReplyEnded):
            await self._page.send("turn", record=self._record_for(event.turn))
        elif isinstance(event, ConversationEnded):
            await self._page.send("ended")

    async def on_tick(self) -> None:
        state = self.pipeline.activity
        if state in ("idle", "thinking") and self.transport.is_playing:
            state = "speaking"
        await self._show("state", state=state)
        if (reply := self.pipeline.player.current) and reply.played_samples:
            await self._show("progress", share=round(reply.played_share, 2))

    async def _take_text(self, text: str) -> None:
        try:
            check_question(text)
            if self.pipeline.unanswered_texts >= _MAX_UNANSWERED:
                raise VoiceragError("Please wait for the answer before you ask more.")
        except VoiceragError as error:
            await self._page.send("error", message=str(error))
        else:
            self.pipeline.push_text(text, reads_replies=True)

    async def _show(self, kind: str, **fields: Any) -> None:
        if self._shown.get(kind) != fields:
            self._shown[kind] = fields
            await self._page.send(kind, **fields)
