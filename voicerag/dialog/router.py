"""Deciding what a turn is, and so what to reply. Nothing here has side effects."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.emergency_reply import emergency_reply
from voicerag.dialog.questions import Memory, Questions
from voicerag.dialog.spelling import spelling
from voicerag.query.clean import clean
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.speech.prosody import USUAL, Prosody
from voicerag.tasks.catalogue import load_tasks
from voicerag.tasks.flow import Flow, Step
from voicerag.tasks.formats.spelling import is_only_characters
from voicerag.tasks.lines import DROPPED
from voicerag.tasks.progress import Progress
from voicerag.turn import Outcome, Turn
from voicerag.understanding.analysis import Analyst
from voicerag.understanding.handoff import wants_person
from voicerag.understanding.intent import IntentClassifier
from voicerag.understanding.own_records import OwnRecords
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.safety import Safety
from voicerag.understanding.smalltalk import Kind, LooseSmallTalk, kind_of, wants_more
from voicerag.understanding.utterance import EmbeddedUtterance, gist

FAILED_TRIES = "too many failed tries"
REPEATED_REFUSALS = "repeated refusals"
_REFUSALS_BEFORE_HANDOFF = 3
_SURE_ANSWER = 0.8
_LONGEST_COMMAND_WORDS = 6
_PROSODY_STEPS = {
    Kind.SLOWER_AND_LOUDER: (1, 1),
    Kind.SLOWER: (1, 0),
    Kind.FASTER: (-1, 0),
    Kind.LOUDER: (0, 1),
    Kind.QUIETER: (0, -1),
}


@dataclass(frozen=True)
class State:
    """All that a conversation remembers."""

    memory: Memory = field(default_factory=Memory)
    progress: Progress | None = None
    refusals: int = 0
    last_reply: str = ""
    has_ended: bool = False
    heard_read_back: str = ""
    """The last read-back whose values were all played. Only that can be confirmed."""
    prosody: Prosody = USUAL
    asked_to_repeat: bool = False

    @property
    def awaiting(self) -> Progress | None:
        """The task whose question was asked last; a question back comes before it."""
        return None if self.memory.asked_back else self.progress


@dataclass(frozen=True)
class _Input:
    """What every route sees."""

    said: EmbeddedUtterance
    small_talk: Kind | None
    state: State
    questions: Questions
    budget: Budget


Routed = tuple[Turn, State]


class Router:
    def __init__(
        self, settings: Settings, models: Models, cache: PhraseCache, today: Callable[[], date]
    ) -> None:
        self._settings, self._embedder = settings, models.embedder
        tasks, analyst = load_tasks(settings.tasks, models, settings.country), Analyst(models.llm)
        self.tasks, self.flow = (
            {task.name: task for task in tasks},
            Flow(analyst, today, models.judge),
        )
        self._safety = Safety(settings.safety, cache, models.judge)
        self._intents = IntentClassifier(tasks, cache, models.judge) if tasks else None
        self._taught = {gist(each) for answer in settings.answers for each in answer.questions}
        self._own_records = OwnRecords(cache)
        self._loose_small_talk = LooseSmallTalk(cache)

    def route(self, heard: str, state: State, questions: Questions, budget: Budget) -> Routed:
        """The first route that applies takes the turn; if none does, the documents do."""
        routes: tuple[Callable[[_Input], Routed | None], ...] = (
            self._emergency,
            self._person,  # Before a task's answer, which would take "operator" for a name.
            self._spelling,
            self._task_answer,
            self._go_on,
            self._small_talk,
            self._task_request,
            self._task_retry,
            self._beyond_us,
        )
        with budget.stage("route"):
            cleaned = clean(heard, self._settings.rewrite, self._settings.country)
            said = EmbeddedUtterance(heard, cleaned, self._embedder)
            given = _Input(said, kind_of(said), state, questions, budget)
            is_taught = not self._taught.isdisjoint((said.gist, said.cleaned.gist))
            if is_taught and not (state.awaiting and given.small_talk):
                awaiting = state.awaiting
                may_be_value = awaiting and (awaiting.is_dictating or not said.is_question)
                routes = (self._emergency, self._task_answer) if may_be_value else routes[:1]
            routed = next(filter(None, (route(given) for route in routes)), None)
        turn, after = routed or self._question(given)
        refusals = state.refusals + 1 if turn.outcome == "refused" else 0
        after = replace(after, refusals=refusals, last_reply=turn.reply or state.last_reply)
        after = replace(after, asked_to_repeat=False)
        return replace(turn, heard=heard, query=turn.query or said.cleaned.text), after

    def _emergency(self, given: _Input) -> Routed | None:
        is_harmless = bool(given.small_talk) or _is_code(given)
        if self._safety.is_emergency(given.said, is_harmless, given.budget):
            return _leaving(_turn("safety", emergency_reply(self._settings)), given.state)
        return None

    def _person(self, given: _Input) -> Routed | None:
        if _is_dictation(given):
            return None
        reply = lines.way_to_a_person(self._settings)
        if reply and wants_person(given.said, self._settings.handoff):
            return _leaving(_turn("handoff", reply, "asked for a person"), given.state)
        return None

    def _spelling(self, given: _Input) -> Routed | None:
        reply = spelling(given.said, given.state.last_reply)
        return _resumed(_turn("smalltalk", reply), given.state) if reply else None

    def _task_answer(self, given: _Input) -> Routed | None:
        if not (progress := given.state.awaiting):
            return None
        step = self.flow.advance(progress, given.said, given.budget, given.state.last_reply)
        return self._task_reply(step, given.state) if step else None

    def _go_on(self, given: _Input) -> Routed | None:
        state, kind = given.state, given.small_talk
        if wants_more(given.said) or (state.memory.owed and kind in (Kind.YES, Kind.OKAY)):
            turn, memory = given.questions.go_on(given.said.text, state.memory)
            return _resumed(turn, replace(state, memory=memory))
        return None

    def _small_talk(self, given: _Input) -> Routed | None:
        state, kind = given.state, given.small_talk
        if state.memory.owed and kind in (Kind.NO, Kind.THANKS):
            declined = replace(state, memory=replace(state.memory, owed=0))
            return self._small_talk_reply(Kind.OKAY if kind is Kind.NO else kind, declined)
        if kind is None or (state.memory.options and kind in (Kind.YES, Kind.NO)):
            return None
        return self._small_talk_reply(kind, state)

    def _task_request(self, given: _Input) -> Routed | None:
        intent = self._intents.classify(given.said, given.budget) if self._intents else None
        if intent is None:
            return None
        step, pending = self.flow.start(self.tasks[intent.name], given.said), given.state.progress
        if pending and pending.task.name == intent.name and not step.progress.values:
            step = Step(pending, pending.prompt) if pending.wanted else self.flow.retry(pending)
        return self._task_reply(step, given.state)

    def _task_retry(self, given: _Input) -> Routed | None:
        said, progress = given.said, given.state.awaiting
        if progress is None or said.is_question or said.is_order or said.is_wish:
            return None
        return self._task_reply(self.flow.retry(progress), given.state)

    def _beyond_us(self, given: _Input) -> Routed | None:
        """An order that no task covers, or a question about the caller's own records."""
        is_order = bool(self.tasks) and given.said.is_order
        if is_order:
            turn = _turn("refused", lines.cannot_do(self._settings), "not a declared task")
        elif self._own_records.are_asked_for(given.said):
            turn = _turn("refused", lines.cannot_look_up(self._settings), "asks for own records")
        else:
            return None
        if self._taught or not is_order:
            found, after = self._question(given)
            # "When will my results be ready?" has an answer that holds for everyone.
            is_general = found.outcome == "answered" and (found.confidence or 0) >= _SURE_ANSWER
            if after.memory.pinned or (is_general and not is_order):
                return found, after
        return self._refusal(turn, replace(given.state, memory=Memory()))

    def _question(self, given: _Input) -> Routed:
        said, state, budget = given.said, given.state, given.budget
        turn, memory = given.questions.answer(said.text, said.cleaned.text, state.memory, budget)
        if turn.outcome != "refused":
            return _resumed(turn, replace(state, memory=memory))
        with budget.stage("route"):
            kind = None if memory.pinned else self._loose_small_talk.kind_of(said)
        if kind:
            return _resumed(*self._small_talk_reply(kind, state))
        if self.tasks and said.is_wish and not memory.pinned:
            turn = replace(turn, reply=lines.cannot_do(self._settings))
        return self._refusal(turn, replace(state, memory=memory))

    def _refusal(self, turn: Turn, state: State) -> Routed:
        handoff = self._settings.handoff.reply
        if handoff and state.refusals + 1 >= _REFUSALS_BEFORE_HANDOFF:
            turn = replace(turn, outcome="handoff", reply=handoff, reason=REPEATED_REFUSALS)
            return _leaving(turn, state)
        return _resumed(turn, state)

    def _task_reply(self, step: Step, state: State) -> Routed:
        if step.ending == "done" and state.heard_read_back != step.progress.prompt:
            step = Step(step.progress, f"{lines.HEAR_IT_OUT} {step.progress.prompt}")
        is_unchanged = not step.ending and state.heard_read_back == step.progress.prompt
        heard = state.heard_read_back if is_unchanged else ""
        state = replace(state, memory=Memory(), progress=step.progress, heard_read_back=heard)
        if step.has_failed:
            turn = _turn("handoff", lines.not_taken(self._settings), FAILED_TRIES)
            return _leaving(replace(turn, analysis=step.analysis), state)
        record = step.progress.record(step.ending)
        turn = replace(_turn("task", step.reply), task=record, analysis=step.analysis)
        return turn, replace(state, progress=None if step.ending else step.progress)

    def _small_talk_reply(self, kind: Kind, state: State) -> Routed:
        reply, progress = lines.small_talk(kind, self._settings), state.progress
        if kind is Kind.GOODBYE:
            reply = f"{DROPPED} {reply}" if progress else reply
            return _leaving(_turn("smalltalk", reply), state)[0], State(has_ended=True)
        if kind in (Kind.STOP, Kind.NEVER_MIND) and state.memory.asked_back:
            state = replace(state, memory=Memory())
        if kind in _PROSODY_STEPS:
            state = replace(state, prosody=state.prosody.changed(*_PROSODY_STEPS[kind]))
        if kind is Kind.REPEAT or kind in _PROSODY_STEPS:
            reply = state.last_reply or reply
        elif progress and kind is Kind.NO:
            return self._task_reply(self.flow.retry(progress), state)
        elif progress and kind not in (Kind.WAIT, Kind.STOP):
            is_worth_saying = kind in (Kind.IDENTITY, Kind.ABILITIES)
            reply = f"{reply} {progress.prompt}" if is_worth_saying else progress.prompt
        record = progress.record() if progress else None
        return replace(_turn("smalltalk", reply), task=record), state


def _is_code(given: _Input) -> bool:
    """The models take a phone number with "nine, one, one" in it for a cry for help."""
    wanted = given.state.awaiting.wanted_code if given.state.awaiting else None
    return wanted is not None and is_only_characters(given.said.text, wanted.label)


def _is_dictation(given: _Input) -> bool:
    """A message may well say "I need to speak to someone about my bill"."""
    progress, is_long = given.state.awaiting, len(given.said.gist.split()) > _LONGEST_COMMAND_WORDS
    return bool(progress and progress.is_dictating and is_long)


def _turn(outcome: Outcome, reply: str, reason: str | None = None) -> Turn:
    return Turn(heard="", query="", outcome=outcome, reply=reply, reason=reason)


def _leaving(turn: Turn, state: State) -> Routed:
    """Drop what was pending, so that a later "yes" confirms nothing."""
    dropped = state.progress.record("abandoned") if state.progress else None
    return replace(turn, task=dropped), State(prosody=state.prosody)


def _resumed(turn: Turn, state: State) -> Routed:
    """After a question in the middle of a task, come back to the task."""
    if state.progress is None or turn.task:
        return turn, state
    reply = turn.reply if state.memory.asked_back else f"{turn.reply} {state.progress.prompt}"
    return replace(turn, reply=reply, task=state.progress.record()), state
