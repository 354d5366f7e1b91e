"""What a stored turn record means for review."""

from collections.abc import Sequence
from typing import Any

from voicerag.dialog.router import REPEATED_REFUSALS

Record = dict[str, Any]
HOW_TURNS_ARRIVE = (
    "`listen`, `kiosk` and `serve` record every turn there; `ask` and `replay` do only when given "
    "--journal FILE. If your journal is elsewhere, pass --journal FILE."
)
_SURE_CONFIDENCE = 0.65


def day_of(record: Record) -> str:
    """The date where the assistant stands, whatever the reviewer's time zone."""
    return str(record["at"][:10])


def as_asked(record: Record) -> str:
    """The rewritten question stands alone, where "and on Sunday?" does not."""
    return str(record["query"] or record["heard"])


def is_refusal(record: Record) -> bool:
    return bool(record["outcome"] == "refused" or record["reason"] == REPEATED_REFUSALS)


def is_unanswered(question: Record) -> bool:
    """Of one of `questions_in`."""
    return is_refusal(question) or _is_offer(question)


def questions_in(records: Sequence[Record]) -> list[Record]:
    """An offer of a passage that was accepted is one question with its answer, and not two."""
    answered = {_what_was_asked(each) for each in records if each["outcome"] == "answered"}
    questions = filter(is_question, records)
    return [
        each for each in questions if not (_is_offer(each) and _what_was_asked(each) in answered)
    ]


def _is_offer(record: Record) -> bool:
    return record.get("offer") == "passage"  # The first journals have no such field.


def _what_was_asked(record: Record) -> tuple[str, str]:
    return record["conversation"], record["query"]


def is_doubtful(record: Record) -> bool:
    is_unsure = (record["confidence"] or 1) < _SURE_CONFIDENCE
    return bool(record["outcome"] == "clarify" or (record["outcome"] == "answered" and is_unsure))


def is_question(record: Record) -> bool:
    return is_refusal(record) or record["outcome"] in ("answered", "clarify")


def every_draft_failed(record: Record) -> bool:
    drafts = record["drafts"]
    return bool(drafts) and all(faults_of(draft) for draft in drafts)


def faults_of(draft: Record) -> list[str]:
    return [f"{c['name']}: {c['detail']}" for c in draft["checks"] if not c["passed"]]
