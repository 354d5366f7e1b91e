"""A folder's calls, found and counted by SQLite, which holds up no caller's thread meanwhile."""

import json
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field

from voicerag.storage.journal import Journal

PAGE_ROWS = 25
Kind = Literal["calls", "answered", "unanswered", "request", "handoff", "safety"]
_IS_UNANSWERED = "kind IN ('refused', 'offered')"
# What makes a call one of each kind. A call can be of several.
_KINDS = {
    "calls": "TRUE",
    "answered": f"max(kind = 'answered') AND NOT max({_IS_UNANSWERED})",
    "unanswered": f"max({_IS_UNANSWERED})",
    "request": "max(left_request)",
    "handoff": "max(outcome = 'handoff')",
    "safety": "max(outcome = 'safety')",
}
_TURN_COUNTS = {
    "turns": "count(*)",
    "turns_answered": "sum(kind = 'answered')",
    "turns_unanswered": f"sum({_IS_UNANSWERED})",
}
_FIGURES = {**_KINDS, **_TURN_COUNTS}
_COLUMNS = ", ".join(f"{value} AS {name}" for name, value in _FIGURES.items())
# The turn that a call is listed by: what was searched for, else what most needs a look.
_LEADING = f"""SELECT record FROM turns JOIN summaries USING (conversation, number)
    WHERE conversation = ? ORDER BY instr(lower(words), lower(?)) = 0, kind != 'safety',
    NOT {_IS_UNANSWERED}, kind = 'smalltalk', number LIMIT 1"""


class CallFilter(BaseModel):
    """A call is found, whole, if one of its turns is within the days and holds the text."""

    first_day: date = date.min
    last_day: date = date.max
    text: str = ""
    kind: Kind = "calls"
    page: int = Field(default=0, ge=0, le=10**6)


def find_calls(journal: Journal, wanted: CallFilter) -> dict[str, Any]:
    """A page of calls, the latest first. The figures cover every kind and page."""
    text = wanted.text.strip()
    given = (wanted.first_day.isoformat(), wanted.last_day.isoformat(), text)
    with journal.reading() as (database, own):
        found = f"""summaries WHERE conversation IN (SELECT conversation FROM summaries
            WHERE day BETWEEN ? AND ? AND (?3 = '' OR instr(lower(words), lower(?3))) AND {own})"""
        database.execute(
            f"""CREATE TEMP TABLE calls AS SELECT conversation, min(unix_s) AS began_s, {_COLUMNS}
                FROM {found} GROUP BY conversation""",
            given,
        )
        sums = database.execute(f"SELECT {', '.join(f'sum({n})' for n in _FIGURES)} FROM calls")
        figures = {name: total or 0 for name, total in zip(_FIGURES, sums.fetchone(), strict=True)}
        (delay_ms,) = database.execute(
            "SELECT avg(delay_ms) FROM calls JOIN summaries USING (conversation)"
        ).fetchone()
        rows = database.execute(
            f"SELECT conversation, {', '.join(_FIGURES)} FROM calls WHERE {wanted.kind}"
            " ORDER BY began_s DESC, conversation LIMIT ? OFFSET ?",
            (PAGE_ROWS, wanted.page * PAGE_ROWS),
        )
        calls = [dict(zip(("id", *_FIGURES), row, strict=True)) for row in rows]
        for call in calls:
            turn = json.loads(database.execute(_LEADING, (call["id"], text)).fetchone()[0])
            call |= {"at": turn["at"], "heard": turn["heard"]}
    return {"figures": figures | {"delay_ms": delay_ms}, "calls": calls, "page_rows": PAGE_ROWS}


def transcript(journal: Journal, conversation: str) -> list[dict[str, Any]]:
    with journal.reading() as (database, own):
        rows = database.execute(
            "SELECT record, audio.rowid NOT NULL FROM turns LEFT JOIN audio"
            f" USING (conversation, number) WHERE conversation = ? AND {own} ORDER BY number",
            (conversation,),
        )
        return [json.loads(record) | {"has_audio": bool(has_audio)} for record, has_audio in rows]


def kept_audio(journal: Journal, conversation: str, number: int) -> bytes | None:
    with journal.reading() as (database, own):
        row = database.execute(
            f"SELECT flac FROM audio WHERE conversation = ? AND number = ? AND {own}",
            (conversation, number),
        ).fetchone()
    return row[0] if row else None
