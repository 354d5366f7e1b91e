"""One conversation: preparing a reply is pure, and only committing it changes anything."""

import logging
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from voicerag.budget import Budget
from voicerag.dialog import requests
from voicerag.dialog.caller import NOT_ON_PHONE, Caller, Clock
from voicerag.dialog.desk import Notes
from voicerag.dialog.loops import Repeats
from voicerag.dialog.messages import OFFER
from voicerag.dialog.second_hearing import SpokenTurn
from voicerag.dialog.snapshot import Snapshot
from voicerag.dialog.state import Routed, State, fixed_turn
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.speech.prosody import Prosody
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.transcript import Bias, Transcript, no_bias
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


@dataclass(frozen=True)
class _Committed:
    """The conversation so far."""

    state: State = field(default_factory=State)
    notes: Notes = field(default_factory=Notes)
    repeats: Repeats = field(default_factory=Repeats)
    last_turn: Turn | None = None

    def state_after(self, played: str | None) -> State:
        read_back = self._read_back_in(played) or self.state.heard_read_back
        return replace(self.state, has_ended=False, heard_read_back=read_back)

    def _read_back_in(self, played: str | None) -> str:
        """The read-back that ended the last reply, if all but its closing question was played."""
        progress, last = self.state.progress, self.last_turn
        if not (progress and last) or progress.wanted:
            return ""
        values = " ".join(split_sentences(last.spoken)[:-1])
        is_heard = played is None or len(words(played)) >= len(words(values))
        return progress.prompt if is_heard and last.reply.endswith(progress.prompt) else ""


@dataclass(frozen=True)
class _Preparation:
    """All that one turn goes by, taken once at its start."""

    snapshot: Snapshot
    so_far: _Committed
    state: State
    caller: Caller
    now: datetime
    budget: Budget

    def route(self, text: str) -> Routed:
        check_question(text)
        router, questions = self.snapshot.router, self.snapshot.questions
        return router.route(text, self.state, questions, self.now, self.budget)

    def reviewed(self, text: str, routed: Routed) -> Prepared:
        desk, notes = self.snapshot.desk, self.so_far.notes
        seen = desk.review(text, routed, self.state, notes, self.caller, self.now)
        turn = _voiced(seen.turn, self.snapshot.settings)
        turn = replace(turn, timings_ms=dict(self.budget.timings_ms))
        return Prepared(turn, seen.state, seen.notes, seen.requests, self.so_far.repeats)


class Dialog:
    """One thread at a time may `commit`, `finish` and `close`. Any thread may read and prepare:
    the conversation is one immutable value, which a commit replaces whole.
    """

    def __init__(
        self,
        current: Callable[[], Snapshot],
        take_request: Callable[[Request], None],
        journal: Journal | None,
        caller: Caller = NOT_ON_PHONE,
        clock: Clock | None = None,
    ) -> None:
        self._current, self._take_request, self._journal = current, take_request, journal
        self._caller, self._clock = caller, clock or self._wall_clock
        self._id, self._so_far = uuid.uuid4().hex, _Committed()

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
        return self.awaits_confirmation or is_message or self._so_far.notes.taken is not None

    @property
    def wants_a_value(self) -> bool:
        return self._state.awaiting is not None

    @property
    def asks_again(self) -> bool:
        """Whether the last reply only repeats a read-back that was heard, so a yes may cut in."""
        last, state = self._so_far.last_turn, self._state
        return last is not None and last.outcome == "task" and bool(state.heard_read_back)

    @property
    def recognition_prompt(self) -> str:
        """Words like those that the caller may say next, for the recogniser."""
        return self._current().expectations.prompt(self._state.awaiting)

    @property
    def recognition_bias(self) -> Bias:
        """None within a task: a name, a day or a yes owes nothing to the documents."""
        return no_bias if self._state.awaiting else self._current().expectations.bias

    @property
    def _state(self) -> State:
        return self._so_far.state

    def is_incomplete(self, text: str) -> bool:
        """Whether `text` is only the start of the value that a task asked for."""
        progress, flow = self._state.progress, self._current().router.flow
        return progress is not None and flow.is_incomplete(progress, text, self._clock().date())

    def anticipate(self, text: str, budget: Budget) -> list[str]:
        """The spoken forms of the likeliest replies to a turn that begins with `text`."""
        if self._state.progress:
            return []
        budget.raise_if_cancelled()
        current = self._current()
        settings, likely = current.settings, current.expectations.likely_answers(text)
        return [spoken_form(answer, settings.speech, settings.country) for answer in likely]

    def prepare(self, heard: str, budget: Budget, played: str | None = None) -> Prepared:
        """`played` is as much of the last reply's spoken form as was heard; None is all of it."""
        turn = self._begin(budget, played)
        return turn.reviewed(heard, turn.route(heard))

    def prepare_spoken(
        self,
        heard: Transcript,
        budget: Budget,
        played: str | None = None,
        rephrase: Callable[[str], str] = str,
    ) -> Prepared:
        """Like `prepare`, but a doubtful transcript that leads nowhere is heard again."""
        begun = self._begin(budget, played)

        def route(text: str) -> Routed:
            turn, after = begun.route(rephrase(text))
            return replace(turn, heard=text), after

        state, expectations, today = begun.state, begun.snapshot.expectations, begun.now.date()
        routed = SpokenTurn(heard, state, route, expectations, budget, today).routed()
        repeats = begun.so_far.repeats.after(heard.text)
        if repeats.is_loop and routed[0].outcome != "safety":
            reply = "" if begun.so_far.repeats.is_loop else _HEARS_A_RECORDING
            turn = replace(fixed_turn("smalltalk", reply, LOOPING), heard=heard.text)
            routed = turn, State(has_ended=True)
        return replace(begun.reviewed(rephrase(routed[0].heard), routed), repeats=repeats)

    def commit(self, prepared: Prepared) -> Turn:
        """Speak the turn that this returns: it differs if a request could not be stored."""
        last, current = self._so_far.last_turn, self._current()
        number = (last.number or 0) + 1 if last else 1
        turn = replace(prepared.turn, conversation=self._id, number=number, at=self._timestamp())
        state, notes = prepared.state, prepared.notes
        if not all(self._store(request, turn.at) for request in prepared.requests):
            apology = current.desk.not_stored(turn, prepared.requests[0], self._caller)
            turn, notes = _voiced(apology, current.settings), Notes()
            state = State(prosody=state.prosody, has_ended=state.has_ended)
        state = replace(state, last_reply=turn.reply or state.last_reply)
        self._so_far = _Committed(state, notes, prepared.repeats, turn)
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
        progress = self._state.progress
        self._so_far = replace(self._so_far, state=State(), notes=Notes())
        if progress and progress.is_worth_passing_on:
            is_stored = self._store(requests.unconfirmed(progress), self._timestamp())
            if is_stored and self._journal:
                self._journal.note_request(self._id)

    def _begin(self, budget: Budget, played: str | None) -> _Preparation:
        so_far = self._so_far
        state = so_far.state_after(played)
        return _Preparation(self._current(), so_far, state, self._caller, self._clock(), budget)

    def _wall_clock(self) -> datetime:
        return datetime.now(self._current().settings.timezone).replace(tzinfo=None)

    def _timestamp(self) -> str:
        """When a record is made, whenever the call was."""
        now = datetime.now().astimezone(self._current().settings.timezone)
        return now.isoformat(timespec="milliseconds")

    def _store(self, request: Request, at: str) -> bool:
        try:
            self._take_request(replace(request, at=at, conversation=self._id))
        except VoiceragError as error:
            log.error("A request was not taken. %s", error)
            return False
        return True

    def _stored(self, turn: Turn) -> Turn:
        if self._journal:
            self._journal.store(turn)
        return turn


def _voiced(turn: Turn, settings: Settings) -> Turn:
    return replace(turn, spoken=spoken_form(turn.reply, settings.speech, settings.country))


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
