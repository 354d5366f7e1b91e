"""Tasks, messages, safety phrases and handing over to a person."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from voicerag.settings.section import Section

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w", max_length=300)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]


class ParameterSettings(Section):
    name: Name
    question: Phrase
    label: Line = ""
    format: Phrase | None = None
    pattern: Annotated[str, StringConstraints(min_length=1, max_length=300)] | None = None
    choices: tuple[Phrase, ...] = ()
    examples: tuple[Phrase, ...] = ()
    counterexamples: tuple[Phrase, ...] = ()
    optional: bool = False

    @model_validator(mode="after")
    def _has_one_format(self) -> Self:
        if not (self.format or self.pattern or self.choices):
            raise ValueError(f"give {self.name} a format, a pattern or choices")
        if self.choices and (self.pattern or self.format not in (None, "choice")):
            raise ValueError(f"{self.name} has choices, so remove its format or pattern")
        if self.format == "choice" and not self.choices:
            raise ValueError(f"list the choices of {self.name}")
        return self


class TaskSettings(Section):
    name: Name
    label: Line = ""
    examples: tuple[Phrase, ...] = Field(min_length=1)
    counterexamples: tuple[Phrase, ...] = ()
    parameters: tuple[ParameterSettings, ...] = ()

    @model_validator(mode="after")
    def _parameters_differ(self) -> Self:
        require_distinct("parameters", (parameter.name for parameter in self.parameters))
        return self

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        examples = {example.casefold() for example in self.examples}
        for phrase in self.counterexamples:
            if phrase.casefold() in examples:
                raise ValueError(f'"{phrase}" is an example and a counterexample; remove one')
        return self


class SafetySettings(Section):
    built_in: bool = True
    """Whether medical emergencies and self-harm raise the reply without being listed."""
    phrases: tuple[Phrase, ...] = ()
    reply: Line = ""
    """If empty, callers are told to call the country's emergency number."""


class HandoffSettings(Section):
    reply: Line = ""
    phrases: tuple[Phrase, ...] = ()


class MessageSettings(Section):
    """The table lets callers leave a message, even when it is empty."""

    promise: Line = ""
    """What callers are told once a message is taken, such as when they will be called back."""


def require_distinct(what: str, names: Iterable[str]) -> None:
    seen = list(names)
    if repeated := sorted({name for name in seen if seen.count(name) > 1}):
        raise ValueError(f"two {what} are named {repeated[0]}; rename one")
