"""How much of a turn's record leaves the server."""

from typing import Any

from voicerag.turn import Turn

# A field that is added to the record stays private until it is named here.
_PUBLIC = {
    *("heard", "query", "outcome", "reply", "spoken", "method", "offer", "task", "analysis"),
    *("similarity", "confidence", "reason", "timings_ms", "interrupted"),
    *("conversation", "number", "at", "source", "evidence", "citations"),
}


def record_for(turn: Turn, *, is_operator: bool) -> dict[str, Any]:
    """Without the token, it holds no text of the documents but what an answer cites."""
    record = turn.as_dict()
    if is_operator:
        return record
    public = {name: value for name, value in record.items() if name in _PUBLIC}
    checks = [{"name": check.name, "passed": check.passed, "detail": ""} for check in turn.checks]
    if turn.outcome in ("refused", "clarify"):
        public |= {"source": None, "evidence": None, "citations": []}
    return public | {"checks": checks, "drafts": [], "candidates": []}
