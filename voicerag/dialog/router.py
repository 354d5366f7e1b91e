"""Deciding what a turn is, and so what to reply. Nothing here has side effects."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.questions import Memory, Questions
from voicerag.inference.interfaces import Judge, LanguageModel
from voicerag.query.clean import clean
from voicerag.routing.handoff import wants_person
from voicerag.routing.intent import Intent, Intents
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.safety import Safety
from voicerag.routing.similarity import Meaning
from voicerag.routing.smalltalk import Kind, LooseSmallTalk, kind_of, wants_more
from voicerag.routing.utterance import is_order, is_question, is_wish
from voicerag.settings import Settings
from voicerag.tasks.analysis import Analyst
from voicerag.tasks.catalogue import load_tasks
from voicerag.tasks.flow import Flow, Progress, Step
from voicerag.turn import Outcome, Turn

REPEATED_REFUSALS = "repeated refusals"
_REFUSALS_BEFORE_HANDOFF = 3


@dataclass(frozen=True)
class State:
    """All that a conversation remembers."""

    memory: Memory = field(default_factory=Memory)
    progress: Progress | None = None
    refusals: int = 0
    last_reply: str = ""
    has_ended: bool = False


Routed = tuple[Turn, State]


class Router:
    def __init__(
        self,
        settings: Settings,
        phrasebook: Phrasebook,
        judge: Callable[[], Judge],
        llm: Callable[[], LanguageModel],
    ) -> None:
        self._settings, self._embedder = settings, phrasebook.embedder
        self._analyst = Analyst(llm)
        self.tasks = load_tasks(settings.tasks, llm)
        self.flow = Flow(self._analyst, lambda: datetime.now(settings.timezone).date())
        requests = [example for task in self.tasks for example in task.examples]
        self._safety = Safety(settings.safety, phrasebook, judge, requests)
        self._intents = Intents(self.tasks, phrasebook, judge, self._analyst)
        self._loose_small_talk = LooseSmallTalk(phrasebook)

    def warm_up(self) -> None:
        self._safety.warm_up()
        self._intents.warm_up()
        self._loose_small_talk.phrases.warm_up()

    def route(self, heard: str, state: State, questions: Questions, budget: Budget) -> Routed:
        with budget.stage("route"):
            meaning = Meaning(clean(heard, self._settings.rewrite) or heard, self._embedder)
            routed = self._divert(heard, meaning, state, questions, budget)
            intent = Intent() if routed else self._intents.recognise(heard, meaning, budget)
        if routed:
            turn, after = routed
        elif intent.task:
            is_current = state.progress and state.progress.task is intent.task
            step = self.flow.start(intent.task, heard)
            if state.progress and is_current and not step.progress.values:
                pending = state.progress
                step = Step(pending, pending.prompt) if pending.wanted else self.flow.retry(pending)
            turn, after = self._step(step, state)
        elif (progress := _awaiting(state)) and not _is_aside(heard):
            turn, after = self._step(self.flow.retry(progress), state)
        else:
            turn, after = _resumed(*self._answer(heard, meaning, state, questions, budget))
        turn = replace(
            turn,
            heard=heard,
            query=turn.query or meaning.text,
            analysis=turn.analysis or intent.analysis,
        )
        is_refusal = turn.outcome == "refused"
        return turn, replace(
            after,
            refusals=state.refusals + 1 if is_refusal else 0,
            last_reply=turn.reply or state.last_reply,
        )

    def _divert(
        self, heard: str, meaning: Meaning, state: State, questions: Questions, budget: Budget
    ) -> Routed | None:
        settings, kind = self._settings, kind_of(heard)
        if self._safety.is_emergency(heard, meaning, is_small_talk=kind is not None):
            return _leaving(_turn("safety", settings.safety.reply), state)
        # Before a task's own step, which would take "operator" for a name.
        if wants_person(heard, settings.handoff):
            return _leaving(_turn("handoff", settings.handoff.reply, "asked for a person"), state)
        progress = _awaiting(state)
        if progress and (step := self.flow.advance(progress, heard, budget)):
            return self._step(step, state)
        if wants_more(heard) or (state.memory.owed and kind in (Kind.YES, Kind.OKAY)):
            turn, memory = questions.go_on(heard, state.memory)
            return _resumed(turn, replace(state, memory=memory))
        if state.memory.owed and kind in (Kind.NO, Kind.THANKS):
            declined = replace(state, memory=replace(state.memory, owed=0))
            return self._small_talk(Kind.OKAY if kind is Kind.NO else kind, declined)
        if kind is None or (state.memory.options and kind in (Kind.YES, Kind.NO)):
            return None
        return self._small_talk(kind, state)

    def _step(self, step: Step, state: State) -> Routed:
        state = replace(state, memory=Memory(), progress=step.progress)
        if step.has_failed:
            turn = _turn("handoff", lines.not_taken(self._settings), "too many failed tries")
            return _leaving(replace(turn, analysis=step.analysis), state)
        record = step.progress.record(step.ending)
        turn = replace(_turn("task", step.reply), task=record, analysis=step.analysis)
        return turn, replace(state, progress=None if step.ending else step.progress)

    def _small_talk(self, kind: Kind, state: State) -> Routed:
        reply, progress = lines.small_talk(kind, self._settings), state.progress
        if kind is Kind.GOODBYE:
            reply = f"{lines.DROPPED} {reply}" if progress else reply
            return _leaving(_turn("smalltalk", reply), state)[0], State(has_ended=True)
        if kind in (Kind.STOP, Kind.NEVER_MIND):
            state = replace(state, memory=Memory()) if state.memory.asked_back else state
        if kind is Kind.REPEAT:
            reply = state.last_reply or reply
        elif progress and kind is Kind.NO:
            return self._step(self.flow.retry(progress), state)
        elif progress and kind not in (Kind.WAIT, Kind.STOP):
            is_worth_saying = kind in (Kind.IDENTITY, Kind.ABILITIES)
            reply = f"{reply} {progress.prompt}" if is_worth_saying else progress.prompt
        return replace(
            _turn("smalltalk", reply), task=progress.record() if progress else None
        ), state

    def _answer(
        self, heard: str, meaning: Meaning, state: State, questions: Questions, budget: Budget
    ) -> Routed:
        settings = self._settings
        if self.tasks and is_order(heard):
            turn = _turn("refused", lines.cannot_do(settings), "not a declared task")
            state = replace(state, memory=Memory())
        else:
            turn, memory = questions.answer(heard, state.memory, budget)
            if turn.outcome == "refused" and (kind := self._loose_small_talk.kind_of(meaning)):
                return self._small_talk(kind, state)
            if turn.outcome == "refused" and self.tasks and is_wish(heard):
                turn = replace(turn, reply=lines.cannot_do(settings))
            state = replace(state, memory=memory)
        is_once_too_often = state.refusals + 1 >= _REFUSALS_BEFORE_HANDOFF
        if turn.outcome == "refused" and is_once_too_often and settings.handoff.reply:
            turn = replace(
                turn, outcome="handoff", reply=settings.handoff.reply, reason=REPEATED_REFUSALS
            )
            return _leaving(turn, state)
        return turn, state


def _turn(outcome: Outcome, reply: str, reason: str | None = None) -> Turn:
    return Turn(heard="", query="", outcome=outcome, reply=reply, reason=reason)


def _awaiting(state: State) -> Progress | None:
    """The task whose question was asked last; a question back comes before it."""
    return None if state.memory.asked_back else state.progress


def _is_aside(heard: str) -> bool:
    return is_question(heard) or is_order(heard) or is_wish(heard)


def _leaving(turn: Turn, state: State) -> Routed:
    """Drop what was pending, so that a later "yes" confirms nothing."""
    dropped = state.progress.record("abandoned") if state.progress else None
    return replace(turn, task=dropped), State()


def _resumed(turn: Turn, state: State) -> Routed:
    """After a question in the middle of a task, come back to the task."""
    if state.progress is None or turn.task:
        return turn, state
    reply = turn.reply if state.memory.asked_back else f"{turn.reply} {state.progress.prompt}"
    return replace(turn, reply=reply, task=state.progress.record()), state
