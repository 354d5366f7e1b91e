"""Labelled conversations, and what makes an answer right."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, field_validator
from pydantic_core import PydanticCustomError

from voicerag.dialog.conversation import check_question
from voicerag.errors import VoiceragError
from voicerag.evaluation.jsonl import read_records
from voicerag.settings.load import APPROVED_ENDING

CASES_FILE = "cases.jsonl"
CALLS_FILE = "calls.jsonl"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_as_list = BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])
_Texts = Annotated[list[_Text], _as_list]
_lower_case = BeforeValidator(lambda value: str(value).strip().lower())


class LabelledTurn(BaseModel, coerce_numbers_to_str=True):
    text: _Text
    expect: Annotated[Literal["answer", "refuse", "chat", "help"], _lower_case]
    source: _Texts = []
    contains: Annotated[list[_Texts], _as_list] = []
    excludes: _Texts = []
    evidence: object = None
    kind: str | None = None
    goal: bool = False

    @field_validator("text")
    @classmethod
    def _can_be_asked(cls, text: str) -> str:
        try:
            check_question(text)
        except VoiceragError as error:
            raise PydanticCustomError("question", str(error).rstrip(".")) from error
        return text

    @property
    def is_question(self) -> bool:
        return self.expect in ("answer", "refuse")

    def fault(self, source: str | None, reply: str) -> str | None:
        """Why this answer is not right, if it is not."""
        if self.expect == "refuse":
            return "should have been refused"
        if not self.is_question:
            return "should not have been answered"
        if self.source and source not in self.source:
            return f"the source should be {' or '.join(self.source)}"
        for group in self.contains:
            if group and not any(_holds(reply, wanted) for wanted in group):
                return f'lacks "{group[0]}"'
        return next((f'says "{text}"' for text in self.excludes if _holds(reply, text)), None)


class Case(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    kind: str | None = None
    turns: list[LabelledTurn] = Field(min_length=1)


@dataclass(frozen=True)
class CaseFile:
    """`kb` is the folder named kb beside the file, or the one whose approved cases it holds."""

    path: Path
    kb: Path | None
    cases: list[Case]
    holds_calls: bool = False


def read_case_files(paths: Iterable[Path], *, with_calls: bool = False) -> list[CaseFile]:
    """A folder stands for every cases.jsonl below it and, `with_calls`, every calls.jsonl."""
    names = (CASES_FILE, CALLS_FILE) if with_calls else (CASES_FILE,)
    files: list[Path] = []
    for path in paths:
        found = [f for name in names for f in sorted(path.rglob(name))] if path.is_dir() else [path]
        if not found:
            raise VoiceragError(f"No {' or '.join(names)} in {path}; name a cases file itself.")
        files += found
    return [_read(file) for file in {file.resolve(): file for file in files}.values()]


def _read(path: Path) -> CaseFile:
    """A file of another name holds calls if it has labels that only calls have."""
    cases = read_records(path, Case)
    turns = [turn for case in cases for turn in case.turns]
    other = next((turn for turn in turns if not turn.is_question), None)
    if path.name == CASES_FILE and other:
        raise VoiceragError(
            f'{path}: "{other.text}" expects "{other.expect}", which is for whole calls. '
            f"Move its conversation to {CALLS_FILE}."
        )
    is_labelled_as_calls = other is not None or any(turn.goal for turn in turns)
    holds_calls = path.name == CALLS_FILE or (path.name != CASES_FILE and is_labelled_as_calls)
    kb = path.parent if path.name == f"voicerag{APPROVED_ENDING}" else path.parent / "kb"
    return CaseFile(path, kb if kb.is_dir() else None, cases, holds_calls)


def _holds(reply: str, wanted: str) -> bool:
    # A label pasted from a document may have a no-break space where the reply has a plain one.
    pattern = r"\s+".join(map(re.escape, wanted.split()))
    return bool(re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", reply, re.IGNORECASE))
