"""Offering to take a message, and starting on one. From there on it is a task like any other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from voicerag.dialog.caller import Caller
from voicerag.dialog.state import Routed, State
from voicerag.dialog.subject import Subject, names_a_subject
from voicerag.dialog.task_turns import TaskTurns
from voicerag.settings import Settings
from voicerag.tasks.confirmation import says_yes
from voicerag.tasks.flow import Step
from voicerag.tasks.message import Message, is_aside, message_task
from voicerag.tasks.progress import Progress
from voicerag.turn import Turn
from voicerag.understanding.acts import NEEDS_A_PERSON, Act
from voicerag.understanding.utterance import Utterance

OFFER = "Would you like to leave a message?"
OFFER_QUESTION = "Shall I pass that question on?"
OF_COURSE = "Of course."


@dataclass(frozen=True)
class Messages:
    """For one turn, which found the conversation as it was `before`."""

    settings: Settings
    task_turns: TaskTurns
    caller: Caller
    said: Utterance
    before: State
    subject_before: Subject
    now: datetime

    def routed(self, turn: Turn, after: State, subject: Subject) -> Routed:
        """The router's reply, unless a message is to be offered, begun or added to."""
        if after.has_ended or turn.outcome in ("safety", "handoff"):
            return turn, after
        if self.before.offer == "message" and (answered := self._offer_answered(after)):
            return answered
        if turn.outcome == "task":
            return turn, after
        if after.progress and (within := self._within(after.progress, turn, after)):
            return within
        is_asked_for = after.act in (Act.MESSAGE, Act.PERSON) and after.is_sure
        if is_asked_for and turn.outcome == "refused":
            opening = OF_COURSE if after.act is Act.MESSAGE else "I can take a message."
            return self.begun(opening, turn, after, subject)
        declines_passage = self.before.offer == "passage" and after.act is Act.NO
        is_unmet = turn.outcome == "refused" or after.act in NEEDS_A_PERSON or declines_passage
        is_free = not (turn.offer or after.progress or turn.outcome == "clarify")
        return offering(turn, after) if is_unmet and is_free else (turn, after)

    def begun(self, opening: str, turn: Turn, after: State, subject: Subject) -> Routed:
        """In place of `turn`, which may have confirmed a request on its way."""
        pending, is_done = self.before.progress, bool(turn.task and turn.task.state == "done")
        if pending and not is_done and isinstance(pending.task, Message):
            return self._asking(opening, pending, after)
        if pending:
            opening = f"{pending.task.taken if is_done else pending.parting} {opening}"
        begun, after = self._asking(opening, self.draft(subject), after)
        return replace(begun, task=turn.task) if is_done else begun, after

    def draft(self, subject: Subject) -> Progress:
        """All that is known already."""
        task = message_task(self.settings, self.caller.number, subject.earlier)
        known = {"message": subject.unmet, "phone": task.own_number}
        for text in (subject.unmet, self.said.text):
            known |= self._volunteered(task, Utterance(text))
        if known["message"] != subject.unmet:  # A part of it, which may leave out who it is for.
            task = replace(task, earlier=subject.said)
        return Progress(task, {name: value for name, value in known.items() if value})

    def _offer_answered(self, after: State) -> Routed | None:
        """Any turn but a yes or a no passes the offer over, and is answered as itself."""
        pending, subject, is_yes = self.before.progress, self.subject_before, after.act is Act.YES
        if pending and pending.wanted and is_yes:
            values = pending.values | {pending.wanted.name: subject.unmet}
            return self._asking(OF_COURSE, replace(pending, values=values), after)
        if pending:
            return self._asking("All right.", pending, after) if after.act is Act.NO else None
        may_accept = says_yes(self.said) or self.said.gist.startswith("my name is")
        if not is_yes and may_accept and not (self.said.is_question or after.progress):
            # "Yes please, it's Ann Lee" accepts, and "yes, I'm a new patient" does not.
            task = message_task(self.settings)
            is_yes = bool(self._volunteered(task, self.said))
        return self._asking(OF_COURSE, self.draft(subject), after) if is_yes else None

    def _within(self, progress: Progress, turn: Turn, after: State) -> Routed | None:
        if turn.outcome != "refused":
            return None
        if progress.is_dictating and is_aside(self.said):
            refusal = turn.reply.removesuffix(progress.prompt).strip()
            return offering(replace(turn, reply=refusal), after, OFFER_QUESTION)
        so_far = progress.values.get("message") if isinstance(progress.task, Message) else None
        is_more = after.act in NEEDS_A_PERSON and names_a_subject(self.said.text)
        if not (so_far and is_more) or is_aside(self.said):
            return None
        values = progress.values | {"message": f"{so_far} {self.said.text}"}
        return self._asking("I'll add that.", replace(progress, values=values), after)

    def _volunteered(self, task: Message, said: Utterance) -> Mapping[str, str]:
        return self.task_turns.flow.start(task, said, self.now.date()).progress.values

    def _asking(self, opening: str, progress: Progress, after: State) -> Routed:
        return self.task_turns.reply(Step(progress, f"{opening} {progress.prompt}"), after)


def offering(turn: Turn, state: State, question: str = OFFER) -> Routed:
    turn = replace(turn, reply=f"{turn.reply} {question}".strip(), offer="message")
    return turn, replace(state, offer="message")
