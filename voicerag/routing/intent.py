"""Whether a turn asks for a declared task, rather than about it or for something like it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.routing.candidates import Candidate, Candidates
from voicerag.routing.intent_weights import BIAS, WEIGHTS
from voicerag.routing.look_alikes import wants_facts
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.similarity import Meaning
from voicerag.routing.utterance import gist
from voicerag.tasks.analysis import Analyst
from voicerag.tasks.catalogue import Task
from voicerag.text.words import content_stems
from voicerag.turn import Analysis

DOUBTFUL_LOG_ODDS, SURE_LOG_ODDS = 0.5, 0.75
# Few turns get more from the judge, so one that would fail even with this is not judged.
_HOPEFUL_VERDICT = 4.0


@dataclass(frozen=True)
class Intent:
    task: Task | None = None
    analysis: Analysis | None = None


class Intents:
    """Rules settle most turns; then the judge; and the LLM only when the judge is in doubt."""

    def __init__(
        self,
        tasks: Sequence[Task],
        phrasebook: Phrasebook,
        judge: Callable[[], Judge],
        analyst: Analyst,
    ) -> None:
        self._tasks, self._judge, self._analyst = tasks, judge, analyst
        self._candidates = Candidates(tasks, phrasebook)
        self._listed: dict[str, Task | None] = {
            **{gist(each): None for task in tasks for each in task.counterexamples},
            **{gist(each): task for task in tasks for each in task.examples},
        }

    def warm_up(self) -> None:
        if self._tasks:
            self._candidates.warm_up()

    def recognise(self, heard: str, meaning: Meaning, budget: Budget) -> Intent:
        if not self._tasks:
            return Intent()
        for form in (gist(heard), gist(meaning.text)):
            if form in self._listed:
                return Intent(self._listed[form])
        for task in () if wants_facts(meaning.text) else reversed(self._tasks):
            usage = self._candidates.usage[task.name]
            if any(map(usage.is_example, meaning.parts)) and not usage.rules_out(meaning.text):
                return Intent(task)
        candidate = self._candidates.nearest(heard, meaning)
        if candidate is None or candidate.is_ruled_out:
            return Intent()
        log_odds = self._weigh(candidate, budget)
        if DOUBTFUL_LOG_ODDS <= log_odds < SURE_LOG_ODDS:
            return self._consult(meaning.text, candidate.task, budget)
        return Intent(candidate.task if log_odds >= SURE_LOG_ODDS else None)

    def _weigh(self, candidate: Candidate, budget: Budget) -> float:
        """The log-odds that the task is wanted, judging only for as long as it still could be."""
        signals = {**candidate.signals, **dict.fromkeys(candidate.prompts, _HOPEFUL_VERDICT)}
        log_odds = BIAS + sum(WEIGHTS[name] * value for name, value in signals.items())
        for name, prompt in candidate.prompts.items():
            if log_odds < DOUBTFUL_LOG_ODDS:
                break
            budget.raise_if_cancelled()
            (verdict,) = self._judge().log_odds([prompt])
            log_odds += WEIGHTS[name] * (verdict - _HOPEFUL_VERDICT)
        return log_odds

    def _consult(self, text: str, likeliest: Task, budget: Budget) -> Intent:
        analysis = self._analyst.analyse(text, self._tasks, budget)
        if analysis is None:
            return Intent()
        proposed = analysis.task if analysis.in_scope else None
        subjects = self._candidates.usage[likeliest.name].subjects
        is_grounded = not subjects.isdisjoint(content_stems(analysis.words))
        task = likeliest if proposed == likeliest.name and is_grounded else None
        return Intent(task, replace(analysis, disagreed=bool(proposed) and task is None))
