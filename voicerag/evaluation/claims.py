"""Running the answer checks alone, on claims from a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, StrictInt, StrictStr

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import support_of
from voicerag.answer.word.correct import corrected
from voicerag.evaluation.jsonl import read_records
from voicerag.inference.interfaces import Judge
from voicerag.turn import Check


class ClaimRecord(BaseModel, coerce_numbers_to_str=True):
    """A line of a claims file. `supported` is its label, if it has one."""

    id: StrictStr | StrictInt | None = None
    question: Annotated[str, Field(max_length=2_000)]
    evidence: Annotated[str, Field(max_length=20_000)]
    answer: Annotated[str, Field(max_length=4_000)]
    supported: bool | None = None

    @property
    def claim(self) -> Claim:
        return Claim(self.question, self.evidence, self.answer)


@dataclass(frozen=True)
class Finding:
    id: str | int | None
    supported: bool
    score: float
    corrected: str | None
    checks: tuple[Check, ...]


def read_claims(path: Path) -> list[ClaimRecord]:
    """A claim without an id gets its place in the file, from 1."""
    return [
        record if record.id is not None else record.model_copy(update={"id": number})
        for number, record in enumerate(read_records(path, ClaimRecord), 1)
    ]


def verify(record: ClaimRecord, judge: Judge) -> Finding:
    claim = record.claim
    support = support_of(claim, judge)
    fixed = None if support.supported else corrected(claim, judge)
    return Finding(record.id, support.supported, round(support.score, 4), fixed, support.checks)


def balanced_accuracy(labelled: list[tuple[bool, bool]]) -> float | None:
    """From (label, finding) pairs; None unless both labels occur."""
    right = [[found == wanted for label, found in labelled if label == wanted] for wanted in (0, 1)]
    return sum(sum(each) / len(each) for each in right) / 2 if all(right) else None
