"""A task from its first question to its confirmation. Every step is pure."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from voicerag.budget import Budget
from voicerag.inference.interfaces import ActModel
from voicerag.tasks import lines
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.confirmation import Confirmation, Verdict, is_bare_assent, says_no, says_yes
from voicerag.tasks.declining import gives_up, is_reason_to_undo, skips, starts_over
from voicerag.tasks.formats import Choice, Code, Found, Name, YesNo
from voicerag.tasks.formats.retractions import CORRECTION
from voicerag.tasks.message import Message, is_aside
from voicerag.tasks.progress import Progress
from voicerag.tasks.values import Findings, Reading
from voicerag.turn import Analysis, TaskState
from voicerag.understanding.analysis import Analyst
from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import Utterance

MAX_TRIES = 3
_MOST_VALUES_ASKED_AGAIN = 2
_IS_RIGHT = re.compile(r"(?i)\b(?:the|my)(?: \w+){1,3}? is (?:right|correct|fine|ok(?:ay)?)\b")
_LOOKS_LIKE_A_CODE = re.compile(r"(?=.*[A-Z])(?=.*\d)(?!\d+(?:[AP]M|ST|ND|RD|TH)).{5,}")
_ASKS_FOR_A_CHANGE = re.compile(r"\b(?:but|except|change|not|actually|instead|add)\b")
_SAY_IT_RIGHT = "That value does not fit the format. Choose again."


@dataclass(frozen=True)
class Step:
    progress: Progress
    reply: str
    ending: TaskState | None = None
    analysis: Analysis | None = None

    @property
    def has_failed(self) -> bool:
        return max(self.progress.tries, self.progress.rejections) >= MAX_TRIES


class Flow:
    def __init__(self, analyst: Analyst, acts: ActModel) -> None:
        self._analyst, self._confirmation = analyst, Confirmation(acts)

    def start(self, task: Task, said: Utterance, today: date) -> Step:
        reading = Reading(task, said.text, today)
        progress = Progress(task).having(reading.volunteered(task.parameters))
        if (wanted := progress.wanted) and isinstance(wanted.format, Code):
            attempt = reading.find(wanted, asked=False).attempt
            if _LOOKS_LIKE_A_CODE.fullmatch(attempt):
                return Step(progress, _explain(wanted))
        return _next(progress)

    def advance(
        self,
        progress: Progress,
        said: Utterance,
        today: date,
        budget: Budget,
        last_reply: str | None = None,
    ) -> Step | None:
        """None if the turn is no answer to the question asked, and may be something else."""
        if last_reply and not last_reply.endswith(progress.prompt) and is_bare_assent(said):
            return None
        wanted, reading = progress.wanted, Reading(progress.task, said.text, today)
        if starts_over(said):
            return _next(replace(progress.reopening(set()), started=""), "All right. ")
        if wanted is None:
            return self._confirm(progress, said, reading)
        # A choice may be "no", or "none".
        is_listed = isinstance(wanted.format, Choice | YesNo) and reading.find(wanted).values
        kinds = kinds_in(said)
        if Kind.NO in kinds and isinstance(progress.task, Message) and wanted.name != "phone":
            return Step(progress, lines.DROPPED, "abandoned")
        if wanted.is_optional and not is_listed and skips(said, wanted.label):
            return _next(progress.skipping(wanted))
        if gives_up(progress.task, said, is_dictating=progress.is_dictating) and not is_listed:
            if not kinds and reading.find(wanted, asked=False).values:
                return self._collect(progress, wanted, said, reading, budget)
            is_reason = not kinds and is_reason_to_undo(progress.task, said)
            return _next(progress) if is_reason else Step(progress, lines.DROPPED, "abandoned")
        if kinds and (progress.is_dictating or not _is_value(wanted, kinds, reading)):
            return None
        if progress.is_dictating:
            return None if is_aside(said) else self._dictated(progress, wanted, reading)
        if reading.gives_extension(wanted):
            return self.retry(progress, lines.NO_EXTENSION)
        if _wants_facts(said) or (
            said.is_question and reading.only_mentions(reading.volunteered([wanted]))
        ):
            return None
        return self._collect(progress, wanted, said, reading, budget)

    def retry(self, progress: Progress, why: str = "") -> Step:
        progress = replace(progress, started="", tries=progress.tries + 1)
        if progress.is_disputed:
            return _next(progress.reopening(set()))
        if not (wanted := progress.wanted):
            return Step(progress, f"Please say yes or no. {progress.prompt}")
        if wanted.is_optional and progress.tries >= MAX_TRIES:
            progress = progress.skipping(wanted)
            return Step(progress, f"I'll leave out the {wanted.label}. {progress.prompt}")
        return Step(progress, _explain(wanted, why))

    def correct(self, taken: Progress, said: Utterance, today: date) -> Step | None:
        """A confirmed request opened again, if the turn changes a value or names one as wrong."""
        reading = Reading(taken.task, said.text, today)
        again = Progress(taken.task, taken.values, skipped=taken.skipped, amends=taken.id)
        if gives_up(taken.task, said) or not (
            says_no(said) or CORRECTION.search(f"x, {said.text}")
        ):
            return None
        if changes := reading.corrections(taken.values, may_be_bare=False):
            return _next(again.having(changes))
        wrong = {p.name for p in reading.named()}.intersection(taken.values)
        return _next(again.reopening(wrong)) if wrong and says_no(said) else None

    def is_incomplete(self, progress: Progress, text: str, today: date) -> bool:
        """People pause within a code, and between the sentences of a message."""
        wanted, said = progress.wanted, Utterance(text)
        if wanted is None or kinds_in(said):
            return False
        if progress.is_dictating or said.is_question:
            return progress.is_dictating
        return _continued(progress, wanted, Reading(progress.task, text, today)).is_partial

    def _dictated(self, progress: Progress, wanted: Parameter, reading: Reading) -> Step:
        if not (found := reading.find(wanted)).values:
            return self.retry(progress)
        return _next(progress.having({**reading.identifying(progress.missing), wanted.name: found}))

    def _collect(
        self,
        progress: Progress,
        wanted: Parameter,
        said: Utterance,
        reading: Reading,
        budget: Budget,
    ) -> Step | None:
        found, analysis = _continued(progress, wanted, reading), None
        corrections = _corrections_in_passing(progress, wanted, reading, found)
        if corrections and isinstance(wanted.format, Name | YesNo):
            found = reading.find(wanted, asked=False)
        progress, others = progress.having(corrections), reading.volunteered(progress.missing)
        if len(found.values) > 1 and wanted.name in others:
            found = others[wanted.name]
        elif not (corrections or others) and (len(found.values) > 1 or found.is_doubtful):
            found, analysis = self._consult(reading, wanted, found, budget)
        if len(found.values) == 1:
            progress = progress.having({wanted.name: found})
            others = reading.volunteered(progress.missing, taken=found.values[0])
            return replace(_next(progress.having(others)), analysis=analysis)
        if corrections or (others and not found.is_partial and not said.is_question):
            return _next(progress.having(others), "All right. ")
        wrong = {p.name for p in reading.named()}.intersection(progress.values)
        if wrong and says_no(said) and not found.is_partial:
            return _next(progress.reopening(wrong), "All right. ")
        if said.is_question or not (found.attempt or analysis):
            return None
        if found.is_partial:
            goes_on = bool(progress.started) and found.attempt.startswith(progress.started)
            is_progress = goes_on and found.attempt != progress.started
            tries = progress.tries + (not is_progress)
            if wanted.is_optional and tries >= MAX_TRIES:
                return self.retry(progress)
            so_far = f"So far I have {wanted.format.read_back(found.attempt)}."
            reply = f"{so_far} {_rule(wanted)} Please go on, or say it all again."
            return Step(replace(progress, started=found.attempt, tries=tries), reply)
        return replace(self.retry(progress), analysis=analysis)

    def _confirm(self, progress: Progress, said: Utterance, reading: Reading) -> Step | None:
        is_small_talk = bool(kinds_in(said))
        if _wants_facts(said) and not is_small_talk and not said.plain.startswith("no "):
            return None
        if not is_small_talk:
            changes = reading.corrections(progress.values, may_be_bare=True)
            taken = next((found.values[0] for found in changes.values()), "")
            changes = reading.volunteered(progress.missing, taken) | changes
            if (said.is_question or says_yes(said)) and reading.only_mentions(changes):
                return None if said.is_question else self.retry(progress)
            if changes:
                return _next(progress.having(changes))
        news = reading.beyond(progress.values)
        verdict = self._confirmation.verdict(progress.task, said, news)
        if verdict is Verdict.GIVES_UP or (verdict is Verdict.NO and not progress.values):
            return Step(progress, lines.DROPPED, "abandoned")
        wrong = {p.name for p in replace(reading, text=_IS_RIGHT.sub("", said.text)).named()}
        if progress.is_disputed:
            if verdict is Verdict.YES:
                return _next(replace(progress, is_disputed=False))
            is_other = (is_small_talk or said.is_question) and not (verdict or wrong)
            return None if is_other else _next(progress.reopening(wrong))
        if verdict is Verdict.YES:
            return Step(progress, progress.task.taken, "done")
        if verdict is Verdict.NO or (wrong and _ASKS_FOR_A_CHANGE.search(said.plain)):
            progress = replace(progress, rejections=progress.rejections + 1)
            if wrong or len(progress.values) <= _MOST_VALUES_ASKED_AGAIN:
                return _next(progress.reopening(wrong), "Sorry about that. ")
            return _next(replace(progress, is_disputed=True), "Sorry about that. ")
        return self.retry(progress) if verdict else None

    def _consult(
        self, reading: Reading, wanted: Parameter, doubt: Found, budget: Budget
    ) -> tuple[Found, Analysis | None]:
        """The LLM points at the value and the pattern decides. A second call costs no try."""
        first, described = None, f"{wanted.label}, {wanted.format.description}"
        for note in ("", _SAY_IT_RIGHT):
            analysis = self._analyst.analyse(reading.text, [reading.task], budget, described, note)
            if analysis is None:
                break
            values = replace(reading, text=analysis.value or "").find(wanted).values
            # A value that rules did not find whole would be a piece cut from a longer one.
            fits = len(values) == 1 and (doubt.is_doubtful or values[0] in doubt.values)
            first = first or replace(analysis, disagreed=bool(analysis.format_ok) != fits)
            if fits:
                return Found(values), first
        return Found(), first


def _next(progress: Progress, opening: str = "") -> Step:
    return Step(progress, opening + progress.prompt)


def _is_value(wanted: Parameter, small_talk: Collection[Kind], reading: Reading) -> bool:
    """As "no thanks" may be. Nobody is called "Hello", and "one moment" is no number."""
    is_possible = not isinstance(wanted.format, Name | Code) and Kind.WAIT not in small_talk
    return is_possible and bool(reading.find(wanted).values)


def _continued(progress: Progress, wanted: Parameter, reading: Reading) -> Found:
    alone = reading.find(wanted)
    if alone.values or not (progress.started and alone.attempt):
        return alone
    if alone.is_partial and alone.attempt.startswith(progress.started):
        return alone
    joined = replace(reading, text=" ".join(progress.started + alone.attempt)).find(wanted)
    return joined if joined.values or joined.is_partial else alone


def _corrections_in_passing(
    progress: Progress, wanted: Parameter, reading: Reading, answer: Found
) -> Findings:
    """Of earlier values, as when "What number?" gets "Sorry, it's Anna Lee"."""
    is_marked = bool(CORRECTION.search(reading.text))
    is_answer = bool(answer.values) or any(map(str.isdigit, answer.attempt))
    if is_answer and not is_marked and not isinstance(wanted.format, Name | YesNo):
        return {}
    # A value in the format just asked for is the answer, unless it is given another's label.
    earlier = {
        p.name: progress.values[p.name]
        for p in progress.task.parameters
        if p.name in progress.values
        and (type(p.format) is not type(wanted.format) or reading.named() == [p])
    }
    return reading.corrections(earlier, may_be_bare=is_marked and not is_answer)


def _wants_facts(said: Utterance) -> bool:
    return said.asks_for_facts and not said.gist.startswith(("how about", "what about"))


def _rule(parameter: Parameter) -> str:
    return f"The {parameter.label} should be {parameter.format.description}."


def _explain(parameter: Parameter, why: str = "") -> str:
    way_out = " You can also say skip." * parameter.is_optional
    why = why or f"Sorry, I didn't get that. {_rule(parameter)}"
    return f"{why}{way_out} {parameter.question}"
