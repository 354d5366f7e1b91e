"""An unattended assistant: it greets, forgets, and ignores what is not meant for it."""

import threading
import time
from collections.abc import Callable

from voicerag.dialog.lines import greeting
from voicerag.kiosk.gate import TurnGate
from voicerag.live.events import ConversationEnded, Event, ReplyEnded
from voicerag.live.options import Hooks
from voicerag.live.pipeline import Pipeline
from voicerag.settings import Settings
from voicerag.text.words import words
from voicerag.turn import Turn

DISCLOSURE = "I'm an automated assistant."
_PAUSES = ("answered", "refused")


class Kiosk:
    """Give the pipeline its `hooks`, and call `tick` several times a second."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._gate = TurnGate(settings)
        self._clock = clock
        self._lock = threading.Lock()
        self._idle_s = settings.kiosk.idle_s
        self._greeting = _opening_words(settings)
        self._greeted_at_s: float | None = None
        self._visitor_was_told = False
        self._owes_disclosure = False
        self.hooks = Hooks(rephrase=self._gate.rephrase, admit=self._admit, on_event=self._on_event)

    def tick(self, pipeline: Pipeline, *, audio_flows: bool) -> None:
        busy = pipeline.busy
        with self._lock:
            is_over = self._gate.times_out(
                self._clock(), busy=busy, grace_s=pipeline.dialog.grace_s
            )
            if is_over:
                self._expect_new_visitor()
            announcement = self._take_announcement() if audio_flows and not busy else None
        if is_over:
            pipeline.reset_conversation()
        if announcement:
            pipeline.say(announcement)

    def _admit(self, turn: Turn) -> bool:
        with self._lock:
            return self._gate.admit(turn, self._clock())

    def _on_event(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, ReplyEnded):
                self._reply_ended(event.turn, self._clock())
            elif isinstance(event, ConversationEnded):
                self._gate.said_goodbye()
                self._expect_new_visitor()

    def _reply_ended(self, turn: Turn, now_s: float) -> None:
        self._gate.reply_ended(now_s)
        just_greeted = self._greeted_at_s is not None and now_s - self._greeted_at_s < self._idle_s
        self._visitor_was_told |= just_greeted or _discloses(turn.reply)
        # After the answer, so as not to delay it, and never while we wait for the visitor.
        has_ended = turn.task.state == "done" if turn.task else turn.outcome in _PAUSES
        is_a_pause = has_ended and not turn.interrupted
        self._owes_disclosure = is_a_pause and not (turn.offer or self._visitor_was_told)

    def _take_announcement(self) -> str | None:
        if self._greeted_at_s is None:
            self._greeted_at_s = self._clock()
            self._owes_disclosure = False
            return self._greeting
        if self._owes_disclosure:
            self._visitor_was_told, self._owes_disclosure = True, False
            return DISCLOSURE
        return None

    def _expect_new_visitor(self) -> None:
        self._greeted_at_s = -float("inf")
        self._visitor_was_told = self._owes_disclosure = False


def _opening_words(settings: Settings) -> str:
    hello = greeting(settings)
    return hello if _discloses(hello) else f"{DISCLOSURE} {hello}"


def _discloses(text: str) -> bool:
    return "automated" in words(text)
