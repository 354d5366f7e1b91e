"""One conversation: preparing a reply is pure, and only committing it changes anything."""

import logging
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from voicerag.budget import Budget
from voicerag.dialog import requests
from voicerag.dialog.caller import NOT_ON_PHONE, Caller
from voicerag.dialog.desk import Desk, Notes
from voicerag.dialog.expectations import Expectations
from voicerag.dialog.loops import Repeats
from voicerag.dialog.messages import OFFER
from voicerag.dialog.questions import Questions
from voicerag.dialog.router import Router
from voicerag.dialog.second_hearing import SpokenTurn
from voicerag.dialog.state import Routed, State, fixed_turn
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.speech.prosody import Prosody
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.transcript import Transcript
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request
from voicerag.tasks.message import Message
from voicerag.text.sentences import split_sentences
from voicerag.text.words import words
from voicerag.turn import LOOPING, Turn
from voicerag.understanding.acts import Act

MAX_QUESTION_CHARACTERS = 2000
_WAIT_S = 90
_HEARS_A_RECORDING = "I seem to be hearing a recording, so I'll end the call. Goodbye."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    """The settings and documents in service. A reload swaps in a new one, and a turn sees one."""

    settings: Settings
    router: Router
    questions: Questions
    expectations: Expectations
    desk: Desk


@dataclass(frozen=True)
class Prepared:
    """A reply, with what the conversation will hold and the desk be sent if it is committed."""

    turn: Turn
    state: State
    notes: Notes
    requests: tuple[Request, ...]
    repeats: Repeats

    @property
    def ends_conversation(self) -> bool:
        return self.state.has_ended

    @property
    def prosody(self) -> Prosody:
        return self.state.prosody


class Dialog:
    def __init__(
        self,
        current: Callable[[], Snapshot],
        take_request: Callable[[Request], None],
        journal: Journal | None,
        caller: Caller = NOT_ON_PHONE,
    ) -> None:
        self._caller, self._notes, self._repeats = caller, Notes(), Repeats()
        self._current, self._take_request, self._journal = current, take_request, journal
        self._id, self._turns, self._state = uuid.uuid4().hex, 0, State()
        self._last_turn: Turn | None = None

    @property
    def expects_answer(self) -> bool:
        state = self._state
        return bool(state.progress or state.memory.asked_back or state.offer)

    @property
    def open_question(self) -> str:
        """What to ask again after a silence, if an answer is awaited."""
        state = self._state
        if state.offer == "message" and not state.progress:
            return OFFER
        if state.awaiting and not state.offer:
            return state.awaiting.prompt
        return (state.before_chat or state.last_reply) * self.expects_answer

    @property
    def grace_s(self) -> float:
        """How much longer than usual a silence may last, since the caller asked us to wait."""
        return _WAIT_S if self._state.act is Act.WAIT else 0

    @property
    def parting(self) -> str:
        """What to say of an unfinished task, if we must end the call."""
        return self._state.progress.parting if self._state.progress else ""

    @property
    def prosody(self) -> Prosody:
        return self._state.prosody

    @property
    def awaits_confirmation(self) -> bool:
        progress = self._state.progress
        return progress is not None and progress.wanted is None

    @property
    def needs_last_words(self) -> bool:
        """Whether words said just before a hang-up may be something that the desk must get."""
        progress = self._state.progress
        is_message = progress is not None and isinstance(progress.task, Message)
        return self.awaits_confirmation or is_message or self._notes.taken is not None

    @property
    def wants_a_value(self) -> bool:
        return self._state.awaiting is not None

    @property
    def asks_again(self) -> bool:
        """Whether the last reply only repeats a read-back that was heard, so a yes may cut in."""
        is_task = self._last_turn is not None and self._last_turn.outcome == "task"
        return is_task and bool(self._state.heard_read_back)

    @property
    def recognition_prompt(self) -> str:
        """Words like those that the caller may say next, for the recogniser."""
        return self._current().expectations.prompt(self._state.awaiting)

    @property
    def _settings(self) -> Settings:
        return self._current().settings

    def is_incomplete(self, text: str) -> bool:
        """Whether `text` is only the start of the value that a task asked for."""
        progress = self._state.progress
        return progress is not None and self._current().router.flow.is_incomplete(progress, text)

    def prepare(self, heard: str, budget: Budget, played: str | None = None) -> Prepared:
        """`played` is as much of the last reply's spoken form as was heard; None is all of it."""
        check_question(heard)
        state, current = self._state_after(played), self._current()
        routed = current.router.route(heard, state, current.questions, budget)
        return self._prepared(heard, routed, state, current, budget)

    def prepare_spoken(
        self,
        heard: Transcript,
        budget: Budget,
        played: str | None = None,
        rephrase: Callable[[str], str] = str,
    ) -> Prepared:
        """Like `prepare`, but a doubtful transcript that leads nowhere is heard again."""
        state, current = self._state_after(played), self._current()

        def route(text: str) -> Routed:
            check_question(meant := rephrase(text))
            turn, after = current.router.route(meant, state, current.questions, budget)
            return replace(turn, heard=text), after

        today = current.router.today()
        routed = SpokenTurn(heard, state, route, current.expectations, budget, today).routed()
        repeats = self._repeats.after(heard.text)
        if repeats.is_loop and routed[0].outcome != "safety":
            reply = "" if self._repeats.is_loop else _HEARS_A_RECORDING
            turn = replace(fixed_turn("smalltalk", reply, LOOPING), heard=heard.text)
            routed = turn, State(has_ended=True)
        prepared = self._prepared(rephrase(routed[0].heard), routed, state, current, budget)
        return replace(prepared, repeats=repeats)

    def commit(self, prepared: Prepared) -> Turn:
        """Speak the turn that this returns: it differs if a request could not be stored."""
        self._turns += 1
        turn = replace(prepared.turn, conversation=self._id, number=self._turns, at=self._now())
        state, notes = prepared.state, prepared.notes
        if not all(self._store(request, turn.at) for request in prepared.requests):
            apology = self._current().desk.not_stored(turn, prepared.requests[0], self._caller)
            turn, notes = self._voiced(apology), Notes()
            state = State(prosody=state.prosody, has_ended=state.has_ended)
        self._state = replace(state, last_reply=turn.reply or state.last_reply)
        self._last_turn, self._notes, self._repeats = turn, notes, prepared.repeats
        return self._stored(turn)

    def finish(
        self, turn: Turn, *, timings_ms: Mapping[str, float | None], interrupted: bool
    ) -> Turn:
        timings = {**turn.timings_ms, **timings_ms}
        return self._stored(replace(turn, timings_ms=timings, interrupted=interrupted))

    def ask(self, text: str) -> Turn:
        return self.commit(self.prepare(text, Budget()))

    def close(self) -> None:
        """The caller has gone. A message that they had begun goes to the desk, unconfirmed."""
        progress, self._state, self._notes = self._state.progress, State(), Notes()
        if progress and progress.is_worth_passing_on:
            self._store(requests.unconfirmed(progress), self._now())

    def _now(self) -> str:
        now = datetime.now().astimezone(self._settings.timezone)
        return now.isoformat(timespec="milliseconds")

    def _state_after(self, played: str | None) -> State:
        read_back = self._read_back_in(played) or self._state.heard_read_back
        return replace(self._state, has_ended=False, heard_read_back=read_back)

    def _prepared(
        self, text: str, routed: Routed, before: State, current: Snapshot, budget: Budget
    ) -> Prepared:
        seen = current.desk.review(text, routed, before, self._notes, self._caller)
        turn = replace(self._voiced(seen.turn), timings_ms=dict(budget.timings_ms))
        return Prepared(turn, seen.state, seen.notes, seen.requests, self._repeats)

    def _read_back_in(self, played: str | None) -> str:
        """The read-back that ended the last reply, if all but its closing question was played."""
        progress, last = self._state.progress, self._last_turn
        if not (progress and last and self.awaits_confirmation):
            return ""
        values = " ".join(split_sentences(last.spoken)[:-1])
        is_heard = played is None or len(words(played)) >= len(words(values))
        return progress.prompt if is_heard and last.reply.endswith(progress.prompt) else ""

    def _store(self, request: Request, at: str) -> bool:
        try:
            self._take_request(replace(request, at=at, conversation=self._id))
        except VoiceragError as error:
            log.error("A request was not taken. %s", error)
            return False
        return True

    def _voiced(self, turn: Turn) -> Turn:
        settings = self._settings
        return replace(turn, spoken=spoken_form(turn.reply, settings.speech, settings.country))

    def _stored(self, turn: Turn) -> Turn:
        if self._journal:
            self._journal.store(turn)
        return turn


def check_question(text: str) -> None:
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise VoiceragError(
            f"The question has {len(text):,} characters, and the limit is "
            f"{MAX_QUESTION_CHARACTERS:,}. Ask something shorter."
        )
    if not text.strip():
        raise VoiceragError("The question is empty. Ask one in words.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise VoiceragError("The question is not valid UTF-8. Save or type it as UTF-8.")
