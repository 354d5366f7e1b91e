"""How far a task has come, and what is said next."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Self

from voicerag.tasks import lines
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.formats import Code, Text
from voicerag.tasks.message import Message
from voicerag.tasks.values import Findings
from voicerag.turn import TaskRecord, TaskState


@dataclass(frozen=True)
class Progress:
    """`started` is the part of a value said so far; `tries` counts the caller's failed ones.

    A read-back `is_disputed` once the caller has said no to it, but not to which value.
    """

    task: Task
    values: dict[str, str] = field(default_factory=dict)
    started: str = ""
    tries: int = 0
    rejections: int = 0
    skipped: frozenset[str] = frozenset()
    spelled: frozenset[str] = frozenset()
    is_disputed: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex, compare=False)
    """Of the request that it will become."""
    amends: str | None = None
    withdrawn: str = ""
    """A message that is being asked for again, which a hang-up must not lose."""

    @property
    def is_worth_passing_on(self) -> bool:
        """Whether it is a message that holds something that the caller said."""
        said = (self.withdrawn, self.started, *self.values.values())
        return isinstance(self.task, Message) and bool({*said} - {"", self.task.own_number})

    @property
    def parting(self) -> str:
        """What a caller who leaves the task unfinished is told."""
        if self.is_worth_passing_on:
            return lines.PASSED_ON
        return f"I have not taken your request to {self.task.label}."

    @property
    def missing(self) -> list[Parameter]:
        return [p for p in self.task.parameters if p.name not in self.values]

    @property
    def wanted(self) -> Parameter | None:
        return next((p for p in self.missing if p.name not in self.skipped), None)

    @property
    def is_dictating(self) -> bool:
        """Whether free text is awaited, so that an order or a complaint is the value."""
        return self.wanted is not None and isinstance(self.wanted.format, Text)

    @property
    def wanted_code(self) -> Parameter | None:
        """The wanted value, if it is said character by character."""
        return self.wanted if self.wanted and isinstance(self.wanted.format, Code) else None

    @property
    def prompt(self) -> str:
        if self.wanted:
            return self.wanted.question
        given = [p for p in self.task.parameters if p.name in self.values]
        if self.is_disputed:
            return f"Which is wrong: {lines.listed([f'the {p.label}' for p in given], 'or')}?"
        return f"{self.task.read_back(self.values, self.spelled)} Is that right?"

    def record(self, state: TaskState | None = None) -> TaskRecord:
        state = state or ("collecting" if self.wanted or self.is_disputed else "confirming")
        given = [p.name for p in self.task.parameters if p.name in self.values]
        return TaskRecord(self.task.name, state, {name: self.values[name] for name in given})

    def having(self, findings: Findings) -> Self:
        if not findings:
            return self
        values = self.values | {name: found.values[0] for name, found in findings.items()}
        spelled = self.spelled.union(*(found.spelled for found in findings.values()))
        return replace(self, values=values, spelled=spelled, started="", tries=0, is_disputed=False)

    def skipping(self, parameter: Parameter) -> Self:
        return replace(self, skipped=self.skipped | {parameter.name}, started="", tries=0)

    def reopening(self, wrong: set[str]) -> Self:
        """Asks again for the values named as wrong, or for all."""
        kept = {name: value for name, value in self.values.items() if wrong and name not in wrong}
        skipped = self.skipped - wrong if wrong else frozenset()
        reopened = replace(self, values=kept, skipped=skipped, tries=0, is_disputed=False)
        return replace(reopened, withdrawn=self.values.get("message", self.withdrawn))
