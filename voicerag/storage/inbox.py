"""The requests as the desk works through them: each with its corrections, a page at a time."""

import re
import sqlite3
from typing import Any

from voicerag.storage.ownership import OWNED_BY
from voicerag.storage.requests import RequestStore, select_records

PAGE_ROWS = 20
_MOST_RELATED = 3
# A correction that comes after Done opens its thread again.
_THREADS = f"""
    SELECT thread, count(*) OVER () FROM requests WHERE {OWNED_BY} GROUP BY thread
    HAVING (count(done_s) = count(*)) = ? AND (?5 = '' OR max(
        instr(id, ?5) = 1 OR instr(replace(lower(json_extract(record, '$.task')), '_', ' '), ?6)
        OR EXISTS (SELECT 1 FROM json_each(record, '$.values')
                   WHERE instr(folded(value), ?5) OR instr(folded(value), ?6))))
    ORDER BY iif(?4, max(done_s), 0) DESC, min(rowid) LIMIT {PAGE_ROWS} OFFSET ?7
"""
# The + keeps SQLite from the index by folder, which would lead it through every request.
_RELATED = f"""
    SELECT json_extract(other.record, '$.at'), other.details IS own.details, other.done_s NOT NULL
    FROM requests own JOIN requests other
    ON (other.details = own.details OR other.phone = own.phone) AND other.thread != own.thread
    WHERE own.id = ? AND (+other.folder, other.folder_id) IS (own.folder, own.folder_id)
    AND abs(julianday(json_extract(other.record, '$.at'))
            - julianday(json_extract(own.record, '$.at'))) < 14
    ORDER BY 2 DESC, other.rowid DESC LIMIT {_MOST_RELATED}
"""


def inbox_page(store: RequestStore, *, is_done: bool, text: str, page: int) -> dict[str, Any]:
    """What is to do comes oldest first, and what is done comes in the order of undoing it."""
    text = text.strip().lower()
    # Numbers and codes are stored without the spaces and brackets that the desk may type.
    bare = re.sub(r"[\s().#-]", "", text) or text
    with store.transaction() as database:
        # SQLite's own `lower` would leave the capital of "Émile".
        database.create_function("folded", 1, str.lower)
        given = (*store.owner.key, is_done, bare, text, page * PAGE_ROWS)
        rows = database.execute(_THREADS, given).fetchall()
        threads = [_thread(database, store, thread) for thread, _ in rows]
    return {"total": rows[0][1] if rows else 0, "threads": threads}


def _thread(database: sqlite3.Connection, store: RequestStore, thread: str) -> dict[str, Any]:
    """`related` were left within a fortnight, with the same details or from the same number."""
    requests = select_records(database, f"thread = ? AND {OWNED_BY}", thread, *store.owner.key)
    rows = database.execute(_RELATED, (requests[0]["id"],))
    related = [dict(zip(("at", "is_same", "done"), row, strict=True)) for row in rows]
    return {"requests": requests, "related": related}
