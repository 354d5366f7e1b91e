"""The record of one turn of the caller."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Method = Literal["generated", "retried", "corrected", "extracted", "pinned"]
Offer = Literal["more", "passage", "message"]
Outcome = Literal["answered", "refused", "clarify", "smalltalk", "task", "safety", "handoff"]
TaskState = Literal["collecting", "confirming", "done", "unconfirmed", "abandoned"]
NOT_UNDERSTOOD = "the words were not made out"
UNINTELLIGIBLE = "nothing was made out, twice running"
LOOPING = "a recording that loops"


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
class Candidate:
    """A passage that was weighed as evidence. `confidence` is None if it was never judged."""

    source: str
    text: str
    similarity: float
    confidence: float | None
    note: str = ""


@dataclass(frozen=True)
class TaskRecord:
    """Where a task stands after a turn; `request` is the stored request's id, once there is one."""

    name: str
    state: TaskState
    values: dict[str, str]
    request: str | None = None


@dataclass(frozen=True)
class Analysis:
    """What the LLM made of a turn that rules could not decide, and whether code overruled it."""

    words: str
    in_scope: bool
    format_ok: bool | None
    task: str | None
    value: str | None
    disagreed: bool = False


@dataclass(frozen=True, kw_only=True)
class Turn:
    heard: str
    query: str
    outcome: Outcome
    reply: str
    spoken: str = ""
    source: str | None = None
    evidence: str | None = None
    citations: tuple[Citation, ...] = ()
    method: Method | None = None
    offer: Offer | None = None
    checks: tuple[Check, ...] = ()
    drafts: tuple[Draft, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    similarity: float | None = None
    confidence: float | None = None
    reason: str | None = None
    task: TaskRecord | None = None
    analysis: Analysis | None = None
    timings_ms: dict[str, float | None] = field(default_factory=dict)
    interrupted: bool = False
    conversation: str = ""
    number: int = 0
    at: str = ""

    @property
    def is_miss(self) -> bool:
        """Whether the reply is a refusal, a guess or a request to repeat, as stray sound gets."""
        is_unanswered = self.outcome == "refused" or self.offer == "passage"
        return is_unanswered or self.reason in (NOT_UNDERSTOOD, UNINTELLIGIBLE)

    def as_dict(self) -> dict[str, Any]:
        """The record that `--json` prints."""
        return asdict(self)
