"""Deciding what a turn is, and so what to reply. Nothing here has side effects."""

from dataclasses import dataclass, replace
from datetime import datetime

from voicerag.budget import Budget
from voicerag.dialog import chat, lines
from voicerag.dialog.emergency_reply import emergency_reply
from voicerag.dialog.questions import Questions
from voicerag.dialog.spelling import spelling
from voicerag.dialog.state import Routed, State, fixed_turn, leaving, resumed, telling_of_dropped
from voicerag.dialog.subject import names_a_subject
from voicerag.dialog.task_turns import TaskTurns
from voicerag.query.clean import clean
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.tasks.additions import YesAndRest, added_parts, yes_and_rest
from voicerag.tasks.catalogue import Task
from voicerag.tasks.confirmation import is_bare_assent
from voicerag.tasks.formats.spelling import is_only_characters
from voicerag.tasks.message import Message, sounds_asked
from voicerag.tasks.progress import Progress
from voicerag.turn import Turn
from voicerag.understanding.acts import CHAT, NEEDS_A_PERSON, Act, ActClassifier, Understood
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import Listed
from voicerag.understanding.safety import Safety
from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import EmbeddedUtterance, plain

REPEATED_REFUSALS = "repeated refusals"
_REFUSALS_BEFORE_HANDOFF = 3
_LEAST_WORDS_OF_A_STORY = 4
# A turn that is likelier than this to be no question needs a sure answer to be taken for one.
# An order's bar is higher, since the page on how to book does no harm to one who wants to.
_LIKELY, _LIKELY_ORDER, _SURE_ANSWER = 0.5, 0.8, 0.8


@dataclass(frozen=True)
class _Input:
    said: EmbeddedUtterance
    understood: Understood
    is_taught: bool
    state: State
    questions: Questions
    now: datetime
    budget: Budget


class Router:
    def __init__(self, settings: Settings, models: Models, cache: PhraseCache) -> None:
        self._settings, self._embedder = settings, models.embedder
        self.acts = ActClassifier(models.acts)
        self.task_turns = TaskTurns(settings, models, cache)
        self.tasks, self.flow = self.task_turns.tasks, self.task_turns.flow
        self._safety = Safety(settings.safety, cache, models)
        self._taught = Listed(settings.answers)

    def route(
        self, heard: str, state: State, questions: Questions, now: datetime, budget: Budget
    ) -> Routed:
        with budget.stage("route"):
            given = self._understand(heard, state, questions, now, budget)
        turn, after = self._yes_and_more(given) or self._routed(given)
        is_refusal = turn.outcome == "refused" and after.act is Act.QUESTION
        is_chat, is_done = turn.outcome == "smalltalk", turn.task and turn.task.state == "done"
        after = replace(
            after,
            refusals=state.refusals + 1 if is_refusal else 0,
            last_reply=turn.reply or state.last_reply,
            before_chat=after.before_chat * is_chat,
            asked_to_repeat=False,
            offer=turn.offer,
            has_confirmed=bool(is_done) or (is_chat and after.has_confirmed),
        )
        return replace(turn, heard=heard, query=turn.query or given.said.cleaned.text), after

    def emergency_replies(self) -> list[str]:
        return [emergency_reply(self._settings, alarm) for alarm in self._safety.alarms]

    def _understand(
        self, heard: str, state: State, questions: Questions, now: datetime, budget: Budget
    ) -> _Input:
        """The operator's own words come before the classifier."""
        cleaned = clean(heard, self._settings.rewrite, self._settings.country)
        said = EmbeddedUtterance(heard, cleaned, self._embedder)
        is_taught = bool(self._taught.answer_to(now.date(), said.gist, said.cleaned.gist))
        if is_taught := is_taught and not (state.awaiting and kinds_in(said)):
            understood = Understood(Act.QUESTION)
        elif any(
            f" {plain(each)} " in f" {said.plain} " for each in self._settings.handoff.phrases
        ):
            understood = Understood(Act.PERSON)
        elif state.offer in ("message", "passage") and _only_acknowledges(said):
            understood = Understood(Act.REMARK)
        else:
            understood = self.acts.classify(said, state.last_move)
        return _Input(said, understood, is_taught, state, questions, now, budget)

    def _routed(self, given: _Input) -> Routed:
        with given.budget.stage("route"):
            routed = self._emergency(given) or self._spelling(given) or self._task(given)
        turn, after = routed or self._documents_first(given) or self._by_act(given)
        act, is_sure = given.understood.act, given.understood.is_sure
        if act in CHAT and not is_sure and turn.outcome != "smalltalk":
            act = Act.QUESTION
        return turn, replace(after, act=act, is_sure=is_sure)

    def _by_act(self, given: _Input) -> Routed:
        state = given.state
        match act := given.understood.act:
            case Act.QUESTION if state.awaiting and not given.is_taught:
                return self._in_place_of_a_value(given, state.awaiting)
            case Act.QUESTION | Act.SPELL:
                return self._question(given)
            case Act.YES | Act.NO if state.memory.options:
                return self._question(given)
            case Act.YES if state.memory.owed:
                return self._go_on(given)
            case Act.GO_ON if not state.awaiting:
                return self._go_on(given)
            case Act.NO if state.awaiting:
                return self.task_turns.retry(state.awaiting, state)
            case Act.NEVER_MIND if state.awaiting:
                return self.task_turns.give_up(state.awaiting, state)
            case Act.NO if state.last_reply.endswith(lines.ANYTHING_ELSE):
                return chat.goodbye(state)
            case Act.GOODBYE:
                return chat.goodbye(state)
            case Act.VERDICT:
                return chat.verdict(state)
            case Act.REPEAT | Act.SLOWER | Act.FASTER | Act.LOUDER | Act.QUIETER:
                return chat.again(self._each_act(given), state)
            case _ if act in CHAT:
                return chat.small_talk(act, state, self._settings)
            case _:
                return self._to_a_person(act, _with_subject(given))

    def _emergency(self, given: _Input) -> Routed | None:
        """Whatever the act: "I've said my goodbyes" is no small talk."""
        is_harmless = bool(kinds_in(given.said)) or _is_code(given)
        if alarm := self._safety.alarm(given.said, is_harmless, given.budget):
            parting = given.state.progress.parting if given.state.progress else ""
            reply = f"{emergency_reply(self._settings, alarm)} {parting}".strip()
            return leaving(fixed_turn("safety", reply), given.state)
        return None

    def _spelling(self, given: _Input) -> Routed | None:
        """Before a task, to which "spell it with a K" belongs."""
        state, is_asked = given.state, given.understood.act is Act.SPELL
        if is_asked and (reply := spelling(given.said, state.before_chat or state.last_reply)):
            turn = replace(fixed_turn("smalltalk", reply), offer=state.offer)
            return resumed(turn, replace(state, before_chat=""))
        return None

    def _task(self, given: _Input) -> Routed | None:
        said, understood, state, budget = given.said, given.understood, given.state, given.budget
        may_be_value = state.awaiting and (state.awaiting.is_dictating or not said.is_question)
        if given.is_taught and not may_be_value:
            return None
        routed = self.task_turns.answer(said, understood, state, given.now.date(), budget)
        if routed or given.is_taught:
            return routed
        task = self.task_turns.asked_for(said, understood, budget)
        return self._started(task, given) if task else None

    def _started(self, task: Task, given: _Input) -> Routed:
        """Of two requests in one turn one is taken, and the caller is told of the other."""
        turn, after = self.task_turns.start(
            task, given.said, _with_subject(given), given.now.date()
        )
        for part in added_parts(given.said):
            each = self._understand(part, State(), given.questions, given.now, given.budget)
            other = self.task_turns.asked_for(each.said, each.understood, given.budget)
            if other and other.name != task.name:
                return replace(
                    turn, reply=f"{lines.one_at_a_time(other.label)} {turn.reply}"
                ), after
        return turn, after

    def _yes_and_more(self, given: _Input) -> Routed | None:
        """At a read-back, "yes, and I want a person" confirms the request and then asks."""
        state, budget, progress = given.state, given.budget, given.state.awaiting
        if not progress or progress.wanted or state.heard_read_back != progress.prompt:
            return None
        if not (parts := yes_and_rest(given.said)):
            return None
        step = self.flow.advance(progress, parts.yes, given.now.date(), budget, state.last_reply)
        if not (step and step.ending == "done"):
            return None
        done, after = self.task_turns.reply(step, state)
        second = self._understand(parts.rest, after, given.questions, given.now, budget)
        if not self._is_another_matter(second, given, parts):
            return None
        turn, after = self._routed(second)
        told = progress.task.taken
        is_urgent = turn.outcome == "safety"
        reply = f"{turn.reply} {told}" if is_urgent else f"{told} {turn.reply}"
        return replace(turn, reply=reply, task=done.task), after

    def _is_another_matter(self, second: _Input, whole: _Input, parts: YesAndRest) -> bool:
        """ "Yes, and make it Friday" is about the request, and so confirms nothing."""
        said, understood, progress = second.said, second.understood, whole.state.progress
        assert progress
        if self._emergency(second):
            return True
        task = self.task_turns.asked_for(said, understood, whole.budget)
        if task and parts.is_another:
            return True
        today, last_reply = whole.now.date(), whole.state.last_reply
        step = self.flow.advance(progress, whole.said, today, whole.budget, last_reply)
        if step and (step.ending == "abandoned" or step.progress.values != progress.values):
            return False
        if task:
            return task.name != progress.task.name
        if understood.act is Act.QUESTION:
            return said.is_question and not parts.may_qualify
        # Without an "and", a complaint or an order may be a reason against the request.
        apart = NEEDS_A_PERSON if parts.is_added else {Act.PERSON, Act.MESSAGE}
        return understood.is_sure and understood.act in {*apart, Act.GOODBYE}

    def _documents_first(self, given: _Input) -> Routed | None:
        """Where the act is in doubt, the turn is a question if the documents answer it."""
        understood = given.understood
        may_be_taught = self._settings.answers and understood.act in NEEDS_A_PERSON - {Act.PERSON}
        # "When will my results be ready?" has an answer that holds for everyone.
        may_be_general = understood.act is Act.OWN_ACCOUNT and given.said.is_question
        may_be_asked = not understood.is_sure or may_be_general
        if not (may_be_asked or may_be_taught):
            return None
        turn, after = self._question(given)
        if after.memory.pinned:
            return turn, after
        if not may_be_asked:
            return None
        if understood.chance >= (_LIKELY_ORDER if understood.act is Act.ORDER else _LIKELY):
            return (turn, after) if _is_sure_answer(turn) else None
        return None if turn.outcome == "refused" and understood.act in CHAT else (turn, after)

    def _in_place_of_a_value(self, given: _Input, progress: Progress) -> Routed:
        """One who is leaving a message may well go on with their story, and that may ask."""
        said = given.said
        if said.is_question or (sounds_asked(said) and names_a_subject(said.text)):
            return self._question(given)
        if isinstance(progress.task, Message) and len(said.gist.split()) >= _LEAST_WORDS_OF_A_STORY:
            turn, after = self._question(given)
            if _is_sure_answer(turn):
                return turn, after
        return self.task_turns.retry(progress, given.state)

    def _question(self, given: _Input) -> Routed:
        said, state, budget = given.said, given.state, given.budget
        turn, memory = given.questions.answer(
            said.text, said.cleaned.text, state.memory, given.now, budget
        )
        state = replace(state, memory=memory, answer=_answer_in(turn))
        handoff = lines.way_to_a_person(self._settings)
        is_stuck = turn.outcome == "refused" and state.refusals + 1 >= _REFUSALS_BEFORE_HANDOFF
        # With `[messages]`, no refusal is a dead end, and the next question may be answered.
        if is_stuck and not self._settings.messages and handoff not in turn.reply:
            turn = replace(turn, outcome="handoff", reply=handoff, reason=REPEATED_REFUSALS)
            return leaving(telling_of_dropped(turn, state), state)
        return resumed(turn, state)

    def _go_on(self, given: _Input) -> Routed:
        turn, memory = given.questions.go_on(given.said.text, given.state.memory)
        answer = _answer_in(turn) or given.state.answer
        return resumed(turn, replace(given.state, memory=memory, answer=answer, before_chat=""))

    def _to_a_person(self, act: Act, state: State) -> Routed:
        """With `[messages]`, a refusal is followed by the offer to take one."""
        line, reason = lines.beyond_us(act, self._settings)
        way = lines.way_to_a_person(self._settings)
        cannot_wait = act in (Act.PERSON, Act.LANGUAGE)
        if way and (cannot_wait or not (self._settings.messages or state.progress)):
            reply = way if act is Act.PERSON else f"{line} {way}"
            return leaving(telling_of_dropped(fixed_turn("handoff", reply, reason), state), state)
        state = replace(state.without_question, answer=None)
        return resumed(fixed_turn("refused", line, reason), state)

    def _each_act(self, given: _Input) -> set[Act]:
        """As in "slower and louder"."""
        clauses, move = given.said.clauses, given.state.last_move
        found = (self.acts.classify(each, move) for each in clauses if len(clauses) > 1)
        return {given.understood.act, *(each.act for each in found if each.is_sure)}


def _is_code(given: _Input) -> bool:
    """The models take a phone number with "nine, one, one" in it for a cry for help."""
    wanted = given.state.awaiting.wanted_code if given.state.awaiting else None
    return wanted is not None and is_only_characters(given.said.text, wanted.label)


def _only_acknowledges(said: EmbeddedUtterance) -> bool:
    """ "Oh, I see" is about the refusal, and not about the offer that followed it."""
    return kinds_in(said) == {Kind.OKAY} and not is_bare_assent(said)


def _with_subject(given: _Input) -> State:
    request = given.said.cleaned.text
    has_subject = given.understood.act is not Act.LANGUAGE and names_a_subject(request)
    return given.state.having_heard(request) if has_subject else given.state


def _is_sure_answer(turn: Turn) -> bool:
    return turn.outcome == "answered" and (turn.confidence or 1) >= _SURE_ANSWER


def _answer_in(turn: Turn) -> Turn | None:
    return turn if turn.outcome == "answered" else None
