"""What happens when a caller needs a person: a hand-over, a message, or word to the desk.

It reads the router's reply, and like the router it has no side effects.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from voicerag.dialog import lines, requests
from voicerag.dialog.caller import Caller, without_number_rung
from voicerag.dialog.emergency_reply import emergency_opening
from voicerag.dialog.messages import OF_COURSE, Messages, offering
from voicerag.dialog.state import Routed, State, fixed_turn, resumed
from voicerag.dialog.subject import Subject
from voicerag.dialog.task_turns import TaskTurns
from voicerag.settings import Settings
from voicerag.storage.requests import Request
from voicerag.tasks.declining import leaves_it_be
from voicerag.tasks.message import Message, message_task
from voicerag.tasks.progress import Progress
from voicerag.turn import NOT_UNDERSTOOD, UNINTELLIGIBLE, TaskRecord, Turn
from voicerag.understanding.acts import CHAT, Act
from voicerag.understanding.utterance import Utterance

CLOSED = "We're closed just now."
NO_TRANSFER = "I'm sorry, I can't put you through."
TRANSFER = "I'll put you through."
ONLY_ENGLISH = "I'm sorry, I can't understand you. I only speak English."
_NOT_UNDERSTOOD_NOTE = "The caller could not be understood, and may not speak English."


@dataclass(frozen=True)
class Notes:
    """What the desk remembers of a conversation."""

    subject: Subject = field(default_factory=Subject)
    taken: Progress | None = None
    """The request that was just confirmed, which the caller may yet take back."""
    was_unintelligible: bool = False


@dataclass(frozen=True)
class Reviewed:
    """`requests` are to be stored if the turn commits."""

    turn: Turn
    state: State
    notes: Notes
    requests: tuple[Request, ...] = ()


class Desk:
    def __init__(
        self, settings: Settings, task_turns: TaskTurns, is_open: Callable[[datetime], bool | None]
    ) -> None:
        self._settings, self._task_turns, self._is_open = settings, task_turns, is_open

    def review(
        self, text: str, routed: Routed, before: State, notes: Notes, caller: Caller, now: datetime
    ) -> Reviewed:
        turn, after = routed
        messages = Messages(
            self._settings, self._task_turns, caller, Utterance(text), before, notes.subject, now
        )
        if turn.reason == NOT_UNDERSTOOD:
            return Reviewed(turn, after, notes)
        if turn.reason == UNINTELLIGIBLE:
            reviewed = self._unintelligible(messages, after, notes)
        else:
            reviewed = self._amended(messages, routed, notes) or self._usual(
                messages, routed, notes
            )
        new = reviewed.turn
        # The rest of the record still says how the turn was understood.
        if not new.heard:
            new = replace(new, heard=turn.heard, query=turn.query)
        return replace(reviewed, turn=self._for_line(new, caller))

    def stock_lines(self) -> list[str]:
        """The openings of replies that are said often enough to be synthesised ahead."""
        if not self._settings.messages:
            return []
        task = message_task(self._settings)
        return [OF_COURSE, task.taken, *(parameter.question for parameter in task.parameters)]

    def not_stored(self, turn: Turn, request: Request, caller: Caller) -> Turn:
        """In place of a reply that would say that `request` was taken."""
        is_new = request.confirmed and not request.amends
        sorry = lines.NOT_TAKEN if is_new else "I'm sorry, I could not pass that on."
        record = turn.task and replace(turn.task, state="abandoned", request=None)
        turn = replace(turn, task=record, offer=None)
        if turn.outcome == "safety":
            return replace(turn, reply=f"{emergency_opening(self._settings, turn.reply)} {sorry}")
        reply = f"{sorry} {lines.way_to_a_person(self._settings)}".strip()
        turn = replace(
            turn, outcome="handoff", reply=reply, reason="the request could not be stored"
        )
        return self._for_line(turn, caller)

    def _for_line(self, turn: Turn, caller: Caller) -> Turn:
        """On the phone, nobody is told to ring the number that they rang."""
        if not (caller.is_on_phone and turn.outcome in ("refused", "handoff")):
            return turn
        reply = without_number_rung(turn.reply, self._settings)
        if turn.outcome == "refused" or reply == " ".join(turn.reply.split()):
            return replace(turn, reply=reply)
        if caller.can_be_transferred:
            return replace(turn, reply=f"{reply} {TRANSFER}".strip())
        return replace(
            turn, outcome="refused", reply=f"{self._without_way(turn)} {NO_TRANSFER}".strip()
        )

    def _usual(self, messages: Messages, routed: Routed, notes: Notes) -> Reviewed:
        subject = _subject_after(messages, routed)
        if self._settings.messages:
            routed = messages.routed(*routed, subject)
            routed = self._handed_over(messages, routed, subject)
        turn, after = routed
        pending = messages.before.progress
        if not pending or (after.progress and after.progress.id == pending.id):
            taken = notes.taken if turn.outcome == "smalltalk" else None
            return Reviewed(turn, after, Notes() if after.has_ended else Notes(subject, taken))
        record = turn.task if turn.task and turn.task.name == pending.task.name else None
        if record and record.state == "done":
            request, taken = requests.confirmed(pending), None if after.has_ended else pending
            turn = replace(turn, task=replace(record, request=request.id))
            kept = subject if turn.offer else Subject()
            return Reviewed(turn, after, Notes(kept, taken), (request,))
        is_given_up = record is not None and turn.outcome == "task"
        if is_given_up or not pending.is_worth_passing_on:
            return Reviewed(turn, after, Notes(subject if turn.offer else Subject()))
        request = requests.unconfirmed(pending)
        if record:
            turn = replace(turn, task=replace(record, state="unconfirmed", request=request.id))
        return Reviewed(turn, after, Notes(), (request,))

    def _handed_over(self, messages: Messages, routed: Routed, subject: Subject) -> Routed:
        """A message stands in for a hand-over that would reach nobody."""
        (turn, after), caller, pending = routed, messages.caller, messages.before.progress
        if turn.outcome != "handoff":
            return routed
        is_closed = self._is_open(messages.now) is False
        if is_closed or (caller.is_on_phone and not caller.can_be_transferred):
            why = CLOSED if is_closed else NO_TRANSFER
            if after.act is Act.PERSON and after.is_sure:
                return messages.begun(f"{why} I can take a message.", turn, after, subject)
            turn = replace(
                turn, outcome="refused", reply=f"{self._without_way(turn)} {why}".strip()
            )
        elif caller.is_on_phone:
            return routed
        return (turn, after) if pending and pending.is_worth_passing_on else offering(turn, after)

    def _amended(self, messages: Messages, routed: Routed, notes: Notes) -> Reviewed | None:
        """The desk is told at once, since the caller may hang up before putting it right."""
        (turn, after), said, before = routed, messages.said, messages.before
        if not (taken := notes.taken) or turn.outcome == "safety":
            return None
        today = messages.now.date()
        step = None if before.progress else self._task_turns.flow.correct(taken, said, today)
        is_correction = step and after.act is Act.QUESTION and not said.is_question
        if not (after.act is Act.TAKE_BACK or is_correction or leaves_it_be(taken.task, said)):
            return None
        request = requests.amendment(taken, said.text)
        told = f"I have passed that on, as a change to your request to {taken.task.label}."
        state = replace(before, act=Act.TAKE_BACK, has_confirmed=False, offer=None)
        if step:
            turn, state = self._task_turns.reply(replace(step, reply=f"{told} {step.reply}"), state)
        elif state.progress:
            turn, state = resumed(fixed_turn("task", told), state)
        else:
            record = TaskRecord(request.task, "done", request.values, request.id)
            turn = replace(fixed_turn("task", told), task=record)
        return Reviewed(turn, state, Notes(), (request,))

    def _unintelligible(self, messages: Messages, after: State, notes: Notes) -> Reviewed:
        """Our recogniser knows only English, so another language comes out as nonsense."""
        turn = fixed_turn("refused", ONLY_ENGLISH, UNINTELLIGIBLE)
        takes_messages = self._settings.messages is not None
        if notes.was_unintelligible and messages.caller.is_on_phone:
            draft = replace(messages, said=Utterance("")).draft(Subject(unmet=_NOT_UNDERSTOOD_NOTE))
            notice = (requests.unconfirmed(draft),) * (takes_messages and "phone" in draft.values)
            turn = replace(turn, reply=f"{turn.reply} {lines.GOODBYE}")
            return Reviewed(turn, State(has_ended=True), Notes(), notice)
        if way := lines.way_to_a_person(self._settings):
            turn = replace(turn, outcome="handoff", reply=f"{turn.reply} {way}")
        after = replace(after.without_question, act=Act.LANGUAGE)
        if takes_messages and way:
            turn, after = self._handed_over(messages, (turn, after), notes.subject)
        elif takes_messages:
            turn, after = offering(turn, after)
        return Reviewed(turn, after, Notes(notes.subject, was_unintelligible=True))

    def _without_way(self, turn: Turn) -> str:
        return turn.reply.replace(lines.way_to_a_person(self._settings), "").strip()


def _subject_after(messages: Messages, routed: Routed) -> Subject:
    subject = messages.subject_before
    (turn, after), said, pending = routed, messages.said, messages.before.progress
    is_value = pending is not None and turn.outcome == "task"
    if turn.task and turn.task.state == "done" and pending and isinstance(pending.task, Message):
        subject = Subject()  # Or "yes, and call me back" would leave the same message again.
    if is_value or after.act in CHAT or turn.outcome in ("safety", "smalltalk"):
        return subject
    if pending and turn.outcome == "handoff" and after.act is Act.QUESTION:
        return subject  # A last failed try at a value.
    is_met = turn.outcome == "answered" and after.act is Act.QUESTION and said.is_question
    return subject.after(said.text, is_met=is_met)
