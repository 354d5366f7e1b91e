"""The declared tasks, with each format compiled and tried on the operator's examples."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import regex

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.settings.routing import ParameterSettings, TaskSettings, require_distinct
from voicerag.shared_models import Models
from voicerag.tasks.formats import BUILT_IN, Choice, Code, Context, Format, spelled_out
from voicerag.tasks.lines import label, listed
from voicerag.tasks.plain_words import pattern_by_llm, pattern_by_rule
from voicerag.text.words import content_stems
from voicerag.understanding.intent import Intent

_USUAL_SHARE = 0.1
_PLAIN_EXAMPLE_STEMS = 2


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    question: str
    format: Format
    is_optional: bool = False


@dataclass(frozen=True)
class Task(Intent):
    parameters: tuple[Parameter, ...]

    @property
    def taken(self) -> str:
        return f"Thank you. I have taken your request to {self.label}."

    def read_back(self, values: Mapping[str, str], spelled: frozenset[str]) -> str:
        given = [p for p in self.parameters if p.name in values]
        described = [p.format.described(values[p.name], spelled) for p in given]
        details = f", with {listed(described, 'and')}" if described else ""
        return f"That is a request to {self.label}{details.removesuffix('.')}."

    @property
    def usual_stems(self) -> set[str]:
        """The words that name the task, without the details that a few of its examples add."""
        examples = [set(content_stems(example)) for example in self.examples]
        counts = Counter(stem for stems in examples for stem in stems)
        common = {stem for stem, count in counts.items() if count >= _USUAL_SHARE * len(examples)}
        return common.union(*(stems for stems in examples if len(stems) <= _PLAIN_EXAMPLE_STEMS))


def load_tasks(
    declared: tuple[TaskSettings, ...], models: Models, country: str = DEFAULT_COUNTRY
) -> tuple[Task, ...]:
    try:
        require_distinct("tasks", (task.name for task in declared))
    except ValueError as error:
        raise VoiceragError(f"In the settings, {error}.") from error
    return tuple(
        Task(
            task.name,
            label(task),
            task.examples,
            task.counterexamples,
            tuple(_parameter(task, parameter, models, country) for parameter in task.parameters),
        )
        for task in declared
    )


def describe_tasks(settings: Settings) -> list[str]:
    """A line for each parameter, with the pattern that its values must match."""
    lines = []
    for task in load_tasks(settings.tasks, Models(settings), settings.country):
        lines += [
            f"{task.name}.{parameter.name}: {parameter.format.description}"
            f" -> {parameter.format.pattern}"
            for parameter in task.parameters
        ] or [f"{task.name}: no parameters"]
    return lines


def _parameter(
    task: TaskSettings, declared: ParameterSettings, models: Models, country: str
) -> Parameter:
    rivals = [p for p in task.parameters if p is not declared and p.format == declared.format]
    context = Context(label(declared), declared.question, tuple(map(label, rivals)), country)
    try:
        compiled = _format(declared, models, context)
        _try_examples(compiled, declared)
    except regex.error as error:
        problem = f"its pattern cannot be used: {error}. Correct the pattern."
    except TimeoutError:
        problem = "its pattern takes too long to match. Remove repeats within repeats."
    except VoiceragError as error:
        problem = str(error)
    else:
        return Parameter(
            declared.name, label(declared), declared.question, compiled, declared.optional
        )
    raise VoiceragError(f"Task {task.name}, parameter {declared.name}: {problem}")


def _format(declared: ParameterSettings, models: Models, context: Context) -> Format:
    words = declared.format or ""
    if declared.choices:
        return Choice(declared.choices, context)
    like = f"like {spelled_out(declared.examples[0])}" if declared.examples else ""
    if kind := BUILT_IN.get(re.sub(r" ?/ ?| or |[-_]", "/", words.lower())):
        description = ""
        if declared.pattern and declared.examples:
            description = like if issubclass(kind, Code) else f"like {declared.examples[0]}"
        return kind(declared.pattern or "", description, context)
    if declared.pattern:
        if not (words or like):
            raise VoiceragError("callers cannot be read a pattern. Add a format or an example.")
        return Code(declared.pattern, words or like, context)
    derived = pattern_by_rule(words)
    if derived is None and declared.examples:
        derived = pattern_by_llm(words, declared.examples, models.llm)
    if derived is None:
        raise VoiceragError(
            f'"{words}" is not understood as a format. Write it like "2 letters followed by '
            f'4 digits", name one of {", ".join(BUILT_IN)}, or add a pattern or examples.'
        )
    return Code(derived, words, context)


def _try_examples(compiled: Format, declared: ParameterSettings) -> None:
    for example in (*declared.examples, *declared.counterexamples):
        heard = compiled.find(example, date.today(), asked=True).values
        fits = compiled.accepts(example) or bool(heard)
        if fits == (example in declared.counterexamples):
            verdict = "accepts the counterexample" if fits else "rejects the example"
            raise VoiceragError(
                f'the pattern {compiled.pattern} {verdict} "{example}". '
                "Correct one of them, or give the pattern yourself."
            )
