"""What a replayed archive comes to: its calls, the share answered, and what went unanswered."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from voicerag.archive.call import Call
from voicerag.evaluation.figures import share
from voicerag.evaluation.pages import write_page
from voicerag.operations.review.grouping import Embed, Unanswered, unanswered
from voicerag.operations.review.page import MOST_ROWS
from voicerag.operations.review.records import Record, is_refusal, is_unanswered, questions_in


@dataclass
class Tally:
    """It keeps counts, and of a turn only the words of a refused question."""

    calls: int = 0
    duration_s: float = 0
    silent_calls: int = 0
    calls_with_questions: int = 0
    calls_all_answered: int = 0
    questions: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    undated_calls: int = 0
    ambiguous_dates: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    _refusals: list[Record] = field(default_factory=list)

    def add(self, call: Call) -> None:
        self.problems += filter(None, [call.problem])
        if not call.duration_s:
            return
        self.calls += 1
        self.duration_s += call.duration_s
        self.silent_calls += not call.records
        self.undated_calls += not call.is_dated
        self.ambiguous_dates += [call.source.name] * call.has_ambiguous_date
        questions = questions_in(call.records)
        self.questions += len(questions)
        self.calls_with_questions += bool(questions)
        self.calls_all_answered += bool(questions) and not (
            any(map(is_unanswered, questions)) or questions[-1]["outcome"] == "clarify"
        )
        # As in `review`, a hand-over after repeated refusals counts as one more.
        self.outcomes.update("refused" if is_refusal(r) else r["outcome"] for r in call.records)
        self._refusals += map(_as_asked, filter(is_unanswered, questions))

    @property
    def answered_share(self) -> float | None:
        return share(self.outcomes["answered"], self.questions)

    def unanswered(self, embed: Embed) -> list[Unanswered]:
        """A group's `conversations` are its recordings, and its `day` is empty if not known."""
        return unanswered(self._refusals, embed, counts=bool)


def write_calls_page(path: Path, tally: Tally, groups: list[Unanswered]) -> None:
    write_page(
        path,
        "calls.html",
        tally=tally,
        groups=groups,
        most_rows=MOST_ROWS,
        duration=duration,
        outcomes=OUTCOME_NAMES,
    )


OUTCOME_NAMES = {
    "answered": "answered",
    "refused": "refused",
    "clarify": "asked back",
    "task": "in a task",
    "handoff": "handed over",
    "safety": "emergency",
    "smalltalk": "small talk",
}


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{seconds:.0f} s"
    if minutes < 90:
        return f"{minutes} min"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 600 else f"{minutes / 60:,.0f} h"


def _as_asked(record: Record) -> Record:
    return {
        "query": record["query"] or record["heard"],
        "at": record["called_at"] or "",
        "conversation": record["recording"],
        "candidates": [{"source": best["source"]} for best in record["candidates"][:1]],
    }
