"""What the answering stages hand to each other and to the turn record."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["generated", "retried", "corrected", "extracted"]


@dataclass(frozen=True)
class Evidence:
    """The part of a passage that answers: reading `text` aloud is always a valid reply."""

    text: str
    source: str
    headings: tuple[str, ...] = ()
    is_row: bool = False


@dataclass(frozen=True)
class Citation:
    source: str
    evidence: str


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Draft:
    """One attempt by the LLM, kept for review whether or not it was spoken."""

    text: str
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Worded:
    reply: str
    method: Method
    checks: tuple[Check, ...] = ()
    drafts: tuple[Draft, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A passage that was weighed as evidence. `confidence` is None if it was never judged."""

    source: str
    text: str
    similarity: float
    confidence: float | None
    note: str = ""
