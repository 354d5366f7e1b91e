"""A telephone call: the greeting, the keypad, silence, and handing the call back."""

import asyncio
from contextlib import suppress
from functools import cache

import numpy as np

from voicerag.audio import SPEAKING_RATE, Samples
from voicerag.audio.frame_resampler import FRAMES_PER_S
from voicerag.audio.phone_line import PHONE_RATE
from voicerag.audio.resampling import Framer, resample, silence
from voicerag.dialog.caller import Caller
from voicerag.dialog.lines import greeting
from voicerag.live.events import ConversationEnded, Event, ReplyEnded, ReplyStarted
from voicerag.server.call import Call, close_connection, note_fault
from voicerag.server.keypad import Keypad
from voicerag.server.metrics import Channel
from voicerag.server.service import Service
from voicerag.speech.synthesis import Voice
from voicerag.transports.audiosocket import AudioSocketConnection
from voicerag.transports.connection import CallEnded, Ending, Key
from voicerag.transports.network import FRAME_S
from voicerag.transports.twilio import TwilioConnection
from voicerag.turn import LOOPING

PhoneConnection = AudioSocketConnection | TwilioConnection

BUSY = "Sorry, all our lines are busy."
# Neither is a question to say yes to: a "yes" could confirm a request that is waiting.
STILL_HERE = "I'm still here. What would you like to know?"
NOT_HEARD = "I didn't hear anything."
FAREWELLS = {
    Ending.SILENCE: "I can't hear you, so I'll end the call. Goodbye.",
    Ending.TOO_LONG: "I'm sorry, we have reached the time limit for this call.",
    Ending.SHUTDOWN: "I'm sorry, I have to stop here.",
}
_BUSY_TAIL_S = 0.3


async def answer_phone(service: Service, channel: Channel, connection: PhoneConnection) -> None:
    try:
        try:
            async with asyncio.timeout(service.limits.stall_s):
                call_id = await connection.call_id()
        except TimeoutError:
            raise CallEnded(Ending.STALLED, "no call was announced") from None
    except CallEnded as ended:
        await close_connection(connection, note_fault(service, channel, ended))
    else:
        await PhoneCall(service, channel, connection, call_id).run()


@cache
def busy_frames(voice: Voice) -> list[Samples]:
    """Made once, so that turning a caller away takes no model's time."""
    audio = np.concatenate([*voice.clauses(BUSY), silence(round(_BUSY_TAIL_S * SPEAKING_RATE))])
    return Framer(PHONE_RATE // FRAMES_PER_S).frames(resample(audio, SPEAKING_RATE, PHONE_RATE))


class PhoneCall(Call[Key]):
    def __init__(
        self, service: Service, channel: Channel, connection: PhoneConnection, call_id: str
    ) -> None:
        twilio = service.options.twilio if channel == "twilio" else None
        caller = Caller(
            is_on_phone=True,
            can_be_transferred=twilio is None or twilio.transfer_to is not None,
            number=service.callers_numbers.pop(call_id, ""),
        )
        super().__init__(service, channel, connection, captions=False, caller=caller)
        self._id, self._keypad = call_id, Keypad()
        self._wanted_ending: Ending | None = None
        self._quiet_since_s = self.clock()
        self._has_prompted = False

    async def begin(self) -> None:
        self.pipeline.say(greeting(self.service.engine.settings))

    async def on_control(self, control: Key) -> None:
        if control.symbol != "#":
            self.pipeline.interrupt()
        self._quiet_since_s = self.clock()
        self._keypad.press(control.symbol, self.clock())
        self._enter_digits()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, ReplyStarted) and event.turn and event.turn.reason == LOOPING:
            self.leave(Ending.GOODBYE)  # At once, since a recording would talk over the goodbye.
        elif isinstance(event, ReplyEnded):
            turn = event.turn
            self._has_prompted = False
            # "Thank you", said over a hand-over, does not call it off; a new question does.
            is_kept = self._wanted_ending is Ending.HANDOFF and turn.outcome == "smalltalk"
            self._wanted_ending = Ending.HANDOFF if is_kept or turn.outcome == "handoff" else None
        elif isinstance(event, ConversationEnded):
            self._wanted_ending = self._wanted_ending or Ending.GOODBYE

    async def on_tick(self) -> None:
        self._enter_digits()
        now_s, limits = self.clock(), self.service.limits
        if not self.is_quiet or self._keypad.digits:
            self._quiet_since_s = now_s
        elif self._wanted_ending:
            self.leave(self._wanted_ending)
        elif self._has_prompted:
            if now_s - self._quiet_since_s >= limits.hang_up_after_s:
                self.leave(Ending.SILENCE)
        elif now_s - self._quiet_since_s >= limits.prompt_after_s + self.pipeline.dialog.grace_s:
            self._has_prompted = True
            question = self.pipeline.dialog.open_question
            self.pipeline.say(f"{NOT_HEARD} {question}" if question else STILL_HERE)

    def farewell(self, ending: Ending) -> str:
        parting = self.pipeline.dialog.parting
        return f"{parting} {FAREWELLS[ending]}".strip() if ending in FAREWELLS else ""

    async def hang_up(self, ending: Ending) -> None:
        self.service.note_ending(self._id, ending)  # First, since the exchange asks at once.
        await super().hang_up(ending)

    async def turn_away(self, ending: Ending) -> None:
        due_s = self.clock()
        with suppress(CallEnded, TimeoutError):
            for frame in busy_frames(self.service.engine.models.voice):
                async with asyncio.timeout(self.service.limits.stall_s):
                    await self._connection.send_audio(frame)
                due_s += FRAME_S
                await asyncio.sleep(due_s - self.clock())
        await self.hang_up(ending)

    def _enter_digits(self) -> None:
        if entry := self._keypad.take_entry(self.clock()):
            is_for_person = entry == "0" and not self.pipeline.dialog.wants_a_value
            self.pipeline.push_text("operator" if is_for_person else entry, reads_replies=False)
