"""The files in which replays keep their results, and the expiry of the callers' words in them."""

import logging
import os
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.storage.database import Schema, data_folder, scrub, using

LEDGER = Schema(
    name="record of replayed calls",
    tag=b"vrgA",
    statements=(
        # The records are in a table of their own, so that a resume need not read through them.
        """CREATE TABLE calls (
            location TEXT PRIMARY KEY, stamp TEXT NOT NULL, job TEXT NOT NULL,
            undated_now TEXT NOT NULL, audio TEXT, is_final INTEGER NOT NULL)""",
        "CREATE TABLE results (location TEXT PRIMARY KEY, result TEXT NOT NULL)",
    ),
    migrations=(
        (
            "ALTER TABLE calls ADD COLUMN expires_s REAL",
            "UPDATE calls SET expires_s = strftime('%s', 'now', '+30 days')",
        ),
    ),
)
# A ledger lies in an output folder that may never be used again, so its place is noted.
_LIST = Schema(
    name="list of replays",
    tag=b"vrgL",
    statements=("CREATE TABLE ledgers (path BLOB PRIMARY KEY)",),
)

log = logging.getLogger(__name__)


def note_ledger(path: Path) -> None:
    try:
        with using(_list_path(), _LIST, create=True) as listed, listed:
            listed.execute("REPLACE INTO ledgers VALUES (?)", (os.fsencode(path.resolve()),))
    except VoiceragError as error:
        log.warning("Delete %s when you are done, since it cannot expire. %s", path, error)


def expire_replays(now_s: float) -> None:
    """Erase the results that are past their time, in every ledger that this user has made."""
    _erase_everywhere("expires_s < ?", now_s)


def erase_replayed(conversation: str) -> None:
    _erase_everywhere(
        "location IN (SELECT location FROM results"
        " WHERE json_extract(result, '$.records[0].conversation') = ?)",
        conversation,
    )


def _erase_everywhere(condition: str, value: object) -> None:
    try:
        with using(_list_path(), _LIST) as listed:
            names = listed.execute("SELECT path FROM ledgers").fetchall()
    except VoiceragError as error:
        log.warning("The results of old replays were not erased. %s", error)
        return
    # The row in `calls` stays, so that the reply audio keeps its name.
    lapse = f"UPDATE calls SET is_final = 0, expires_s = NULL WHERE {condition} RETURNING location"
    # A ledger that is missing stays listed: its disk may come back.
    for path in (Path(os.fsdecode(name)) for (name,) in names):
        try:
            with using(path, LEDGER) as ledger:
                if expired := ledger.execute(lapse, (value,)).fetchall():
                    ledger.executemany("DELETE FROM results WHERE location = ?", expired)
                    ledger.commit()
                    scrub(ledger, path)
        except VoiceragError as error:
            log.warning("Old results were not erased from %s. %s", path, error)


def _list_path() -> Path:
    return data_folder() / "replays.db"
