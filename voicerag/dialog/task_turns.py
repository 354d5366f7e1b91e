"""The turns that belong to a task: asking for one, and answering its questions."""

import re
from dataclasses import replace
from datetime import date

from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.chat import PROSODY_STEPS
from voicerag.dialog.state import Routed, State, fixed_turn, leaving
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.tasks.catalogue import Task, load_tasks
from voicerag.tasks.confirmation import says_yes
from voicerag.tasks.flow import Flow, Step
from voicerag.tasks.formats import Name
from voicerag.tasks.formats.spelling import is_only_characters
from voicerag.tasks.lines import DROPPED
from voicerag.tasks.progress import Progress
from voicerag.understanding.acts import CHAT, Act, Understood
from voicerag.understanding.analysis import Analyst
from voicerag.understanding.intent import IntentClassifier
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import EmbeddedUtterance, Utterance, gist

FAILED_TRIES = "too many failed tries"
_ABOUT_THE_CALL = frozenset({Act.WAIT, Act.REPEAT, Act.IDENTITY, *PROSODY_STEPS})
_LONGEST_COMMAND_WORDS = 6
_LONGEST_BARE_NAME_WORDS = 2
# The act head does not know the tasks, so only a near certainty overrules their examples.
_PLAINLY_A_QUESTION, _PLAINLY_NO_REQUEST = 0.99, 0.97
_PLAINLY_NO_NAME = 0.85
_FULL_NAME = re.compile(r"(?!(?:Good|Thanks?|Bye|Many|Take|See) )[A-Z][a-z]+ [A-Z][a-z]+")

_GOES_ON_ASKING = re.compile(r"(?i:(?:and|or|but|so) [a-z]{2}.*\?)")
# "Parking nearby?" asks. A name said with a rising voice has a capital, as in "Ann Lee?".
_ASKS_IN_SHORT = re.compile(rf"{_GOES_ON_ASKING.pattern}|[A-Z][^A-Z]* [^A-Z]+\?")


class TaskTurns:
    def __init__(self, settings: Settings, models: Models, cache: PhraseCache) -> None:
        tasks = load_tasks(settings.tasks, models, settings.country)
        self._settings, self.tasks = settings, {task.name: task for task in tasks}
        self.flow = Flow(Analyst(models.llm_for(settings)), models.acts)
        self._intents = IntentClassifier(tasks, cache, models) if tasks else None
        self._examples = {gist(each) for task in tasks for each in task.examples}

    def answer(
        self, said: Utterance, understood: Understood, state: State, today: date, budget: Budget
    ) -> Routed | None:
        """None unless the turn answers the question that a task asked."""
        if not (progress := state.awaiting) or _is_no_value(said, understood, progress):
            return None
        step = self.flow.advance(progress, said, today, budget, state.last_reply)
        return self.reply(step, state) if step else None

    def asked_for(
        self, said: EmbeddedUtterance, understood: Understood, budget: Budget
    ) -> Task | None:
        """A question about a task, such as "can I cancel online?", does not ask for it."""
        act, chance = understood.act, understood.chance
        if act is Act.QUESTION:
            is_other = said.cleaned.is_question and chance >= _PLAINLY_A_QUESTION
        else:
            is_other = act in CHAT | {Act.PERSON, Act.LANGUAGE} and chance >= _PLAINLY_NO_REQUEST
        is_listed = not self._examples.isdisjoint((said.gist, said.cleaned.gist))
        if not self._intents or (is_other and not is_listed):
            return None
        intent = self._intents.classify(said, budget)
        return self.tasks[intent.name] if intent else None

    def start(self, task: Task, said: Utterance, state: State, today: date) -> Routed:
        step, pending = self.flow.start(task, said, today), state.progress
        if pending and pending.task.name != task.name:
            step = replace(step, reply=f"{pending.parting} {step.reply}")
        elif pending and not step.progress.values:
            step = Step(pending, pending.prompt) if pending.wanted else self.flow.retry(pending)
        return self.reply(step, state)

    def retry(self, progress: Progress, state: State) -> Routed:
        return self.reply(self.flow.retry(progress), state)

    def give_up(self, progress: Progress, state: State) -> Routed:
        return self.reply(Step(progress, DROPPED, "abandoned"), state)

    def reply(self, step: Step, state: State) -> Routed:
        if step.ending == "done" and state.heard_read_back != step.progress.prompt:
            step = Step(step.progress, f"{lines.HEAR_IT_OUT} {step.progress.prompt}")
        is_unchanged = not step.ending and state.heard_read_back == step.progress.prompt
        heard = state.heard_read_back if is_unchanged else ""
        state = replace(
            state.without_question, progress=step.progress, heard_read_back=heard, answer=None
        )
        if step.has_failed:
            is_kept = step.progress.is_worth_passing_on
            sorry = f"I'm sorry. {step.progress.parting}" if is_kept else lines.NOT_TAKEN
            reply = f"{sorry} {lines.way_to_a_person(self._settings)}".strip()
            turn = fixed_turn("handoff", reply, FAILED_TRIES)
            return leaving(replace(turn, analysis=step.analysis), state)
        record = step.progress.record(step.ending)
        turn = replace(fixed_turn("task", step.reply), task=record, analysis=step.analysis)
        return turn, replace(state, progress=None if step.ending else step.progress)


def _is_no_value(said: Utterance, understood: Understood, progress: Progress) -> bool:
    """Almost any words could pass for a name or a message, and "give me a second" for a number."""
    act, length = understood.act, len(said.gist.split())
    wants_a_name = progress.wanted is not None and isinstance(progress.wanted.format, Name)
    if wants_a_name and _ASKS_IN_SHORT.fullmatch(said.text):
        return True
    if (code := progress.wanted_code) and _GOES_ON_ASKING.fullmatch(said.text):
        return not is_only_characters(said.text, code.label)  # "And for two nights?"
    if not understood.is_sure or act is Act.QUESTION or kinds_in(said):
        return False
    if act in _ABOUT_THE_CALL:
        return True
    if progress.is_dictating:  # A message may well say "I need to speak to someone about my bill".
        return act in (Act.PERSON, Act.GOODBYE, Act.THANKS) and length <= _LONGEST_COMMAND_WORDS
    if act is Act.NEVER_MIND and progress.wanted:  # Of an optional value, it means "skip it".
        return not progress.wanted.is_optional
    if act is Act.GOODBYE and not progress.wanted:  # "Okay, have a good day" approves nothing.
        return not says_yes(said)
    if act is Act.PERSON or not wants_a_name:
        return act is Act.PERSON
    if act in (Act.GREETING, Act.LANGUAGE, Act.NO) or (act in CHAT and _FULL_NAME.match(said.text)):
        return False  # As in "Joy Good, thanks".
    return length > _LONGEST_BARE_NAME_WORDS or understood.chance >= _PLAINLY_NO_NAME
