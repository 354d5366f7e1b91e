"""A task from its first question to its confirmation. Every step is pure."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from voicerag.budget import Budget
from voicerag.routing.analysis import Analyst
from voicerag.routing.smalltalk import Kind, kinds_in
from voicerag.routing.utterance import Utterance
from voicerag.tasks import lines
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.formats import Code, Found, Name
from voicerag.text.words import content_stems
from voicerag.turn import Analysis, TaskRecord, TaskState

MAX_TRIES = 3
_GIVES_UP = re.compile(
    r"\b(?:never ?mind|forget (?:it|that|about)|changed my mind|give up|do not bother"
    r"|(?:do not|no longer) (?:want|need) (?:to|it|that|this|an?|one)\b|leave it|call back later"
    r"|(?:cancel|drop|stop) (?:the|this|that|my) request|keep (?:it|my|the))\b"
)
_AGREES = re.compile(r"^(?:yes|yeah|yep|yup|sure|correct|that is (?:right|correct))\b")
_AGREEING_WORDS = (
    "yeah yep yup sure correct right okay please thanks go ahead good fine perfect great exactly"
    " look sound got confirm want like number name id"
)
_DISAGREES = re.compile(r"\b(?:no|nope|not|wrong|incorrect|but|except|change|actually|instead)\b")
_LOOKS_LIKE_A_CODE = re.compile(r"(?=.*[A-Z])(?=.*\d)(?!\d+(?:[AP]M|ST|ND|RD|TH)).{5,}")
_SAY_IT_RIGHT = "That value does not fit the format. Choose again."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """`started` is the part of a value said so far; `tries` counts the caller's failed ones."""

    task: Task
    values: dict[str, str] = field(default_factory=dict)
    started: str = ""
    tries: int = 0
    rejections: int = 0

    @property
    def wanted(self) -> Parameter | None:
        return next((p for p in self.task.parameters if p.name not in self.values), None)

    @property
    def prompt(self) -> str:
        if self.wanted:
            return self.wanted.question
        values = [
            f"the {p.label} {p.format.read_back(self.values[p.name])}" for p in self.task.parameters
        ]
        details = f", with {lines.listed(values, 'and')}" if values else ""
        return f"That is a request to {self.task.label}{details}. Is that right?"

    def record(self, state: TaskState | None = None) -> TaskRecord:
        state = state or ("collecting" if self.wanted else "confirming")
        return TaskRecord(self.task.name, state, dict(self.values))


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
    def __init__(self, analyst: Analyst, today: Callable[[], date]) -> None:
        self._analyst, self._today = analyst, today

    def start(self, task: Task, said: Utterance) -> Step:
        progress = self._with_volunteered(Progress(task), said.text)
        if wanted := progress.wanted:
            attempt = self._find(wanted, said.text, asked=False).attempt
            if _LOOKS_LIKE_A_CODE.fullmatch(attempt):
                return Step(progress, _explain(wanted))
        return Step(progress, progress.prompt)

    def advance(self, progress: Progress, said: Utterance, budget: Budget) -> Step | None:
        """None if the turn is no answer to the question asked, and may be something else."""
        wanted, text = progress.wanted, said.text
        if wanted is None:
            return self._confirm(progress, said)
        if _gives_up(said) and not self._find(wanted, text, asked=False).values:
            return Step(progress, lines.DROPPED, "abandoned")
        if kinds_in(said) and not self._is_value(wanted, text):
            return None
        if said.asks_for_facts and not said.plain.startswith(("how about", "what about")):
            return None
        found = self._continued(progress, wanted, text)
        analysis = None
        if len(found.values) > 1 or found.is_doubtful:
            found, analysis = self._consult(progress.task, wanted, text, found, budget)
        if found.values:
            values = {**progress.values, wanted.name: found.values[0]}
            progress = replace(progress, values=values, started="", tries=0)
            progress = self._with_volunteered(progress, text)
            return Step(progress, progress.prompt, analysis=analysis)
        if said.is_question or not (found.attempt or analysis):
            return None
        if found.is_partial:
            goes_on = bool(progress.started) and found.attempt.startswith(progress.started)
            is_progress = goes_on and found.attempt != progress.started
            tries = progress.tries + (not is_progress)
            so_far = f"So far I have {wanted.format.read_back(found.attempt)}."
            reply = f"{so_far} {_rule(wanted)} Please go on, or say it all again."
            return Step(replace(progress, started=found.attempt, tries=tries), reply)
        return replace(self.retry(progress), analysis=analysis)

    def retry(self, progress: Progress) -> Step:
        progress = replace(progress, started="", tries=progress.tries + 1)
        if progress.wanted:
            return Step(progress, _explain(progress.wanted))
        return Step(progress, f"Please say yes or no. {progress.prompt}")

    def is_incomplete(self, progress: Progress, text: str) -> bool:
        wanted, said = progress.wanted, Utterance(text)
        if wanted is None or said.is_question or kinds_in(said):
            return False
        return self._continued(progress, wanted, text).is_partial

    def _confirm(self, progress: Progress, said: Utterance) -> Step | None:
        text, kinds = said.text, kinds_in(said)
        if _gives_up(said):
            return Step(progress, lines.DROPPED, "abandoned")
        if said.asks_for_facts and not kinds and not said.plain.startswith("no "):
            return None
        corrected = progress if kinds else self._corrected(progress, text)
        if corrected.values != progress.values:
            return Step(replace(corrected, tries=0), corrected.prompt)
        if self._is_yes(progress, said):
            return Step(progress, lines.taken(progress.task.label), "done")
        if Kind.NO not in kinds and (kinds or not _DISAGREES.search(said.plain)):
            return None
        if not progress.values:
            return Step(progress, lines.DROPPED, "abandoned")
        stems = set(content_stems(text))
        named = [p.name for p in progress.task.parameters if stems & set(content_stems(p.label))]
        kept = {name: value for name, value in progress.values.items() if name not in named}
        progress = Progress(
            progress.task, kept if named else {}, rejections=progress.rejections + 1
        )
        return Step(progress, f"Sorry about that. {progress.prompt}")

    def _is_yes(self, progress: Progress, said: Utterance) -> bool:
        if kinds := kinds_in(said):
            harmless = {Kind.YES, Kind.OKAY, Kind.THANKS, Kind.GOODBYE}
            agrees = Kind.YES in kinds or re.search(r"okay|right|perfect|fine", said.plain)
            return kinds <= harmless and bool(agrees)
        text, task = said.text, progress.task
        if _DISAGREES.search(said.plain) or not _AGREES.match(said.plain):
            return False
        # "Yes, it ends in 4" may be a correction; "yes, cancel it" adds nothing.
        known = " ".join([_AGREEING_WORDS, task.label, *progress.values.values()])
        repeats_value = any(self._find(p, text, asked=False).values for p in task.parameters)
        return repeats_value or set(content_stems(text)) <= {
            *content_stems(known),
            *task.usual_stems,
        }

    def _corrected(self, progress: Progress, text: str) -> Progress:
        values = dict(progress.values)
        for parameter in progress.task.parameters:
            found = set(self._find(parameter, text, asked=False).values)
            fresh = found - set(values.values())
            # With two values of one format, only the caller can say which was wrong.
            alike = [p for p in progress.task.parameters if any(map(p.format.accepts, fresh))]
            if len(fresh) == 1 and len(alike) == 1:
                values[parameter.name] = fresh.pop()
        return replace(progress, values=values)

    def _with_volunteered(self, progress: Progress, text: str) -> Progress:
        values = dict(progress.values)
        for parameter in progress.task.parameters:
            found = self._find(parameter, text, asked=False).values
            if parameter.name in values or len(found) != 1:
                continue
            if sum(p.format.accepts(found[0]) for p in progress.task.parameters) == 1:
                values[parameter.name] = found[0]
        return replace(progress, values=values)

    def _is_value(self, wanted: Parameter, text: str) -> bool:
        """A choice may be "yes", but nobody is called "Hello"."""
        return not isinstance(wanted.format, Name | Code) and bool(self._find(wanted, text).values)

    def _continued(self, progress: Progress, wanted: Parameter, text: str) -> Found:
        alone = self._find(wanted, text)
        if alone.values or not (progress.started and alone.attempt):
            return alone
        if alone.is_partial and alone.attempt.startswith(progress.started):
            return alone
        joined = self._find(wanted, " ".join(progress.started + alone.attempt))
        return joined if joined.values or joined.is_partial else alone

    def _find(self, parameter: Parameter, text: str, *, asked: bool = True) -> Found:
        try:
            return parameter.format.find(text, self._today(), asked=asked)
        except TimeoutError:
            log.warning("The pattern of %s took too long to match; simplify it.", parameter.name)
            return Found()

    def _consult(
        self, task: Task, wanted: Parameter, text: str, doubt: Found, budget: Budget
    ) -> tuple[Found, Analysis | None]:
        """The LLM points at the value and the pattern decides. A second call costs no try."""
        first, described = None, f"{wanted.label}, {wanted.format.description}"
        for note in ("", _SAY_IT_RIGHT):
            analysis = self._analyst.analyse(text, [task], budget, described, note)
            if analysis is None:
                break
            values = self._find(wanted, analysis.value or "").values
            # A value that rules did not find whole would be a piece cut from a longer one.
            fits = len(values) == 1 and (doubt.is_doubtful or values[0] in doubt.values)
            first = first or replace(analysis, disagreed=bool(analysis.format_ok) != fits)
            if fits:
                return Found(values), first
        return Found(), first


def _gives_up(said: Utterance) -> bool:
    if kinds := kinds_in(said):
        return bool(kinds & {Kind.STOP, Kind.NEVER_MIND})
    return bool(_GIVES_UP.search(said.plain)) and not said.is_question


def _rule(parameter: Parameter) -> str:
    return f"The {parameter.label} should be {parameter.format.description}."


def _explain(parameter: Parameter) -> str:
    return f"Sorry, I didn't get that. {_rule(parameter)} {parameter.question}"
